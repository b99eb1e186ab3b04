import { present } from "../../base/errors.js";
import type { Reader } from "../core/tenant.js";
import { placedTickets } from "../tickets/load-tickets.js";
import type { TicketBrief } from "../tickets/ticket.js";

export type GraphTicket = TicketBrief & {
  /** Set for a ticket of another specification. */
  specificationId?: string;
};

/** These tickets, as the graph of one specification shows them. */
export async function briefsFrom(tx: Reader, home: string, ids: string[]): Promise<(id: string) => GraphTicket> {
  const found = new Map((await placedTickets(tx, ids)).map((ticket) => [ticket.id, ticket]));
  return (id) => {
    const { ticketNumber, title, status, specificationId } = present(found.get(id));
    return { id, ticketNumber, title, status, ...(specificationId !== home && { specificationId }) };
  };
}
