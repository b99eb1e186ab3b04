import { invalidateVerdicts } from "../contracts/verdict-cache.js";
import type { Writer } from "../core/tenant.js";
import { cancelTicket } from "../lifecycle/close-ticket.js";
import { reopenTickets } from "../lifecycle/reopen-tickets.js";
import type { Ticket } from "../tickets/ticket.js";
import { getTicket } from "../tickets/ticket.js";
import type { TicketCall } from "./open-for-change.js";
import { openForChange } from "./open-for-change.js";

export interface Reasoned extends TicketCall {
  reason: string;
}

export async function cancel(tx: Writer, request: Reasoned): Promise<{ ticket: Ticket }> {
  const { ticket, session } = await openForChange(tx, request, "cancel");
  await cancelTicket(tx, ticket, request.reason, session);
  return { ticket: await getTicket(tx, ticket.id) };
}

export async function reopen(tx: Writer, request: Reasoned): Promise<{ ticket: Ticket }> {
  const { ticket } = await openForChange(tx, request, "reopen");
  await reopenTickets(tx, [{ id: ticket.id, note: request.reason }], "ticket.reopened");
  if (ticket.proposed) await invalidateVerdicts(tx, ticket.id);
  return { ticket: await getTicket(tx, ticket.id) };
}
