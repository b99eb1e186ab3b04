import { LIMITS } from "../../base/limits.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { removeTickets } from "../lifecycle/remove-tickets.js";
import type { Specification } from "../specifications/specification.js";
import { locateTicket } from "../tickets/resolve-tickets.js";
import type { PlacedTicket, TicketBrief } from "../tickets/ticket.js";
import { briefOf, labelOf, numberOf, numbersOf } from "../tickets/ticket.js";
import type { Confirmation } from "./edits.js";
import { keepPlanSound } from "./gate/keep-sound.js";

export interface Deletion extends Confirmation {
  /** The tickets that waited for what was deleted, with their status now. */
  noLongerWaiting: TicketBrief[];
}

/** Deletes tickets, and says in the message which others that has let go. */
export async function deleteTickets(
  tx: Writer,
  specification: Specification,
  doomed: PlacedTicket[],
  { id, message }: Confirmation,
): Promise<Deletion> {
  const freed = await removeTickets(tx, doomed);
  if (freed.length === 0) return { id, message, noLongerWaiting: [] };
  await keepPlanSound(tx, specification, "order");
  const waits = freed.length === 1 ? "waits" : "wait";
  return {
    id,
    message:
      `${message}. ${numbersOf(freed)} no longer ${waits} for it, nor for what it waited for. ` +
      "If the order still matters, add it with create_dependencies.",
    noLongerWaiting: freed.slice(0, LIMITS.listItems).map(briefOf),
  };
}

export async function deleteTicket(
  tx: Writer,
  specification: Specification,
  { ticketId }: { ticketId: string },
): Promise<Deletion> {
  const ticket = await locateTicket(tx, ticketId, specification.id);
  const message = `Deleted ${labelOf(ticket)}`;
  recordEvent(tx, "ticket.deleted", ticket, message, numberOf(ticket));
  return deleteTickets(tx, specification, [ticket], { id: ticket.id, message });
}
