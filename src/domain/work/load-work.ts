import type { Reader } from "../core/tenant.js";
import { findTicket, numberIn, type TicketRow } from "../tickets/ticket.js";
import { type SessionRow, sessionsOfTicket } from "./session.js";

/** A ticket with all its sessions, in one round trip where it is named by id. */
export async function loadWork(tx: Reader, reference: string): Promise<[TicketRow, SessionRow[]]> {
  const ticketId = numberIn(reference) === undefined ? reference : (await findTicket(tx, reference)).id;
  return Promise.all([findTicket(tx, ticketId), sessionsOfTicket(tx, { ticketId })]);
}
