import { and, eq } from "drizzle-orm";
import { tickets } from "../../db/schema/index.js";
import { isAnyOf } from "../../db/statement.js";
import type { Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";
import type { Specification } from "../specifications/specification.js";
import { dependentsOf, recountDependencies, recountTickets } from "../tickets/counts.js";
import { findTicket, labelOf, type TicketBrief } from "../tickets/ticket.js";
import { requireEditable } from "./edit-ticket.js";
import type { Confirmation } from "./edits.js";

export async function removeTickets(
  tx: Writer,
  epic: { id: string; specificationId: string },
  doomed: TicketBrief[],
): Promise<void> {
  for (const ticket of doomed) requireEditable(ticket);
  const ids = doomed.map(({ id }) => id);
  const dependents = await dependentsOf(tx, ids);
  await tx.db.delete(tickets).where(and(eq(tickets.projectId, tx.projectId), isAnyOf(tickets.id, ids)));
  await recountDependencies(tx, dependents);
  await recountTickets(tx, epic.specificationId, [epic.id]);
}

export async function deleteTicket(
  tx: Writer,
  specification: Specification,
  { ticketId }: { ticketId: string },
): Promise<Confirmation> {
  const ticket = await findTicket(tx, ticketId, specification.id);
  await removeTickets(tx, { id: ticket.epicId, specificationId: specification.id }, [ticket]);
  const message = `Deleted ${labelOf(ticket)}`;
  await recordEvent(tx, "ticket.deleted", ticket, message);
  return { id: ticket.id, message };
}
