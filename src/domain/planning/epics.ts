import { and, eq, max } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { newId } from "../../base/ids.js";
import { counted } from "../../base/text.js";
import { epics, tickets } from "../../db/schema/index.js";
import { inBatches } from "../../db/statement.js";
import type { Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";
import { type Epic, getEpic } from "../specifications/epic.js";
import type { Specification } from "../specifications/specification.js";
import { ticketBrief } from "../tickets/ticket.js";
import { removeTickets } from "./delete-ticket.js";
import { type Confirmation, requireChanges } from "./edits.js";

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
  const epic = await getEpic(tx, id);
  await recordEvent(tx, "epic.created", epic, `Created the epic ${epic.title}`);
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
  await recordEvent(tx, "epic.updated", epic, `Edited the epic ${epic.title}`);
  return epic;
}

export async function deleteEpic(
  tx: Writer,
  specification: Specification,
  { epicId, cascade }: { epicId: string; cascade?: boolean },
): Promise<Confirmation> {
  const epic = await getEpic(tx, epicId, specification.id);
  const held = counted(epic.ticketCount, "ticket");
  if (epic.ticketCount > 0 && !cascade) {
    throw new Refusal(
      "invalid_state",
      `The epic has ${held}. Send cascade: true to delete them with it, or move them first with ticket_general_actions.`,
    );
  }
  const inside = await tx.db
    .select(ticketBrief)
    .from(tickets)
    .where(and(eq(tickets.projectId, tx.projectId), eq(tickets.epicId, epicId)));
  await removeTickets(tx, epic, inside);
  await tx.db.delete(epics).where(and(eq(epics.projectId, tx.projectId), eq(epics.id, epicId)));
  const message = `Deleted the epic ${epic.title} and its ${held}`;
  await recordEvent(tx, "epic.deleted", epic, message);
  return { id: epicId, message };
}
