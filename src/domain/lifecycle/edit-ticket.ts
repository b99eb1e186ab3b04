import { and, eq } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { dependencies, justifications, tickets } from "../../db/schema/index.js";
import { requireRoomIn } from "../core/size-limit.js";
import type { Writer } from "../core/tenant.js";
import { minutesOf } from "../graph/load-graph.js";
import type { Epic } from "../specifications/epic.js";
import { getSpecification } from "../specifications/specification.js";
import { RUNNING } from "../specifications/states.js";
import { reindexTicket } from "../tickets/index-tickets.js";
import { changedPathsOf } from "../tickets/parts.js";
import type { TicketRow } from "../tickets/ticket.js";
import { isTicket } from "../tickets/tickets-among.js";
import { requireRoomForTickets } from "./add-tickets.js";
import { updateChains } from "./chains.js";
import { countTickets } from "./counts.js";
import { requireEdgesWithinLimit } from "./dependencies.js";
import { recordDropped, recordRemovals, startedAmong } from "./dropped.js";
import { supersedeLapsed } from "./lapses.js";
import { settleSpecification } from "./specification-state.js";
import { requireTransition } from "./transitions.js";

type Planned = "title" | "description" | "complexity" | "priority" | "estimatedMinutes" | "tags" | "criteriaIssued";
type Lists = "acceptanceCriteria" | "steps" | "testCommands" | "testResults" | "contracts";
type Routing = "notBefore" | "assignee" | "repository" | "hasOwnRepository";

export type TicketChanges = Partial<Pick<TicketRow, Planned | Lists | Routing>>;

/** Stores an edit with all that follows from it, but for its event. */
export async function saveEdit(tx: Writer, ticket: TicketRow, changes: TicketChanges): Promise<void> {
  requireTransition("edit", ticket);
  const edited = { ...ticket, ...changes };
  const [saved] = await tx.db
    .update(tickets)
    .set({ ...changes, changedPaths: changedPathsOf(edited) })
    .where(isTicket(tx, ticket.id))
    .returning({ bytes: tickets.bytes });
  requireRoomIn("ticket", { before: ticket.bytes, after: present(saved).bytes });
  await reindexTicket(tx, edited);
  await supersedeLapsed(tx, { ticketIds: [ticket.id] });
  await recordRemovals(tx, ticket, edited);
  if (minutesOf(edited) !== minutesOf(ticket)) await updateChains(tx, [ticket.id]);
}

/** Into another epic, of any specification. Its blueprints belong to the one that it leaves, and stay there. */
export async function moveTicket(
  tx: Writer,
  ticket: TicketRow,
  epic: Pick<Epic, "id" | "specificationId">,
): Promise<void> {
  const { projectId } = tx;
  const place = { epicId: epic.id, specificationId: epic.specificationId };
  await tx.db.update(tickets).set(place).where(isTicket(tx, ticket.id));
  await countTickets(tx, [ticket], -1);
  await countTickets(tx, [{ ...ticket, ...place }], 1);
  if (place.specificationId === ticket.specificationId) return;

  const target = await getSpecification(tx, place.specificationId);
  requireRoomForTickets(target, 0);
  await tx.db
    .update(tickets)
    .set({
      planIsRunning: RUNNING.includes(target.status),
      blueprintIds: [],
      ...(!ticket.hasOwnRepository && { repository: target.repository ?? null }),
    })
    .where(isTicket(tx, ticket.id));
  await tx.db
    .update(dependencies)
    .set({ specificationId: target.id })
    .where(and(eq(dependencies.projectId, projectId), eq(dependencies.ticketId, ticket.id)));
  await requireEdgesWithinLimit(tx, target.id);
  await tx.db
    .update(justifications)
    .set({ specificationId: target.id })
    .where(and(eq(justifications.projectId, projectId), eq(justifications.entityId, ticket.id)));
  if ((await startedAmong(tx, [ticket])).length > 0) {
    await recordDropped(tx, [{ ticket, kind: "moved", text: `Moved to ${target.title}` }]);
  }
  await settleSpecification(tx, await getSpecification(tx, ticket.specificationId));
  await settleSpecification(tx, target);
}
