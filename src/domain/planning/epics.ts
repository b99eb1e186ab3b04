import { and, eq, max } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { newId } from "../../base/ids.js";
import { counted } from "../../base/text.js";
import { epics, tickets } from "../../db/schema/index.js";
import { inBatches } from "../../db/statement.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { type Epic, getEpic } from "../specifications/epic.js";
import type { Specification } from "../specifications/specification.js";
import { placedTicket } from "../tickets/ticket.js";
import type { Deletion } from "./delete-ticket.js";
import { deleteTickets } from "./delete-ticket.js";
import { requireChanges } from "./edits.js";
import { keepPlanSound } from "./gate/keep-sound.js";

export interface NewEpic {
  id: string;
  title: string;
  description?: string;
}

export async function insertEpics(tx: Writer, specificationId: string, fresh: NewEpic[]): Promise<void> {
  const { projectId } = tx;
  const [last] = await tx.db
    .select({ position: max(epics.position) })
    .from(epics)
    .where(and(eq(epics.projectId, projectId), eq(epics.specificationId, specificationId)));
  const first = (last?.position ?? 0) + 1;
  const rows = fresh.map((epic, index) => ({ ...epic, projectId, specificationId, position: first + index }));
  for (const batch of inBatches(rows)) await tx.db.insert(epics).values(batch);
}

export async function createEpic(tx: Writer, specification: Specification, fields: Omit<NewEpic, "id">): Promise<Epic> {
  const id = newId("epic");
  await insertEpics(tx, specification.id, [{ ...fields, id }]);
  await keepPlanSound(tx, specification, {});
  const epic = await getEpic(tx, id);
  recordEvent(tx, "epic.created", epic, `Created the epic ${epic.title}`, {});
  return epic;
}

export async function updateEpic(
  tx: Writer,
  specification: Specification,
  { epicId, ...changes }: { epicId: string; title?: string; description?: string },
): Promise<Epic> {
  await getEpic(tx, epicId, specification.id);
  requireChanges(changes);
  await tx.db
    .update(epics)
    .set(changes)
    .where(and(eq(epics.projectId, tx.projectId), eq(epics.id, epicId)));
  const epic = await getEpic(tx, epicId);
  recordEvent(tx, "epic.updated", epic, `Edited the epic ${epic.title}`, {});
  return epic;
}

export async function deleteEpic(
  tx: Writer,
  specification: Specification,
  { epicId, cascade }: { epicId: string; cascade?: boolean },
): Promise<Deletion> {
  const epic = await getEpic(tx, epicId, specification.id);
  const count = epic.ticketCount + epic.cancelledTicketCount;
  const held = counted(count, "ticket");
  if (count > 0 && !cascade) {
    throw new Refusal(
      "invalid_state",
      `The epic has ${held}. Send cascade: true to delete them with it, or move them first with ticket_general_actions.`,
    );
  }
  const inside = await tx.db
    .select(placedTicket)
    .from(tickets)
    .where(and(eq(tickets.projectId, tx.projectId), eq(tickets.epicId, epicId)));
  const message = `Deleted the epic ${epic.title} and its ${held}`;
  recordEvent(tx, "epic.deleted", epic, message, { tickets: count });
  const deletion = await deleteTickets(tx, specification, inside, { id: epicId, message });
  await tx.db.delete(epics).where(and(eq(epics.projectId, tx.projectId), eq(epics.id, epicId)));
  return deletion;
}
