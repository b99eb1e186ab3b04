import { sql } from "drizzle-orm";
import { MAX_PAGE } from "../../base/fields.js";
import { groupBy } from "../../base/lists.js";
import type { Page, Paging } from "../../base/page.js";
import { mapPage } from "../../base/page.js";
import { someOf } from "../../base/text.js";
import { textArray } from "../../db/statement.js";
import type { Reader } from "../core/tenant.js";
import type { TicketFilter } from "./find-tickets.js";
import { findTickets } from "./find-tickets.js";
import { isUnfinished } from "./status.js";
import type { Ticket, TicketBrief, TicketRow } from "./ticket.js";
import { presentTicket, ticketBrief } from "./ticket.js";
import { asTickets, ticketsAmong } from "./tickets-among.js";

const DAY_MS = 86_400_000;
const BLOCKERS_SHOWN = sql.raw(String(MAX_PAGE));

export interface BlockedTicket {
  ticket: Ticket;
  blockedBy: TicketBrief[];
  reason: string;
  daysBlocked: number;
}

/** For each of these tickets, the first of its dependencies that are not closed. */
export async function blockersOf(tx: Reader, ticketIds: string[]): Promise<(ticketId: string) => TicketBrief[]> {
  const upstream = sql`select depends_on_id as ticket_id from dependencies
    where dependencies.ticket_id = waiting.id and dependencies.project_id = ${tx.projectId}`;
  const first = sql`select waiting.id as waiting_id, tickets.* from unnest(${textArray(ticketIds)}) waiting(id), lateral (
    select * from ${ticketsAmong(tx.projectId, upstream)}
    where ${isUnfinished()} order by ticket_number limit ${BLOCKERS_SHOWN}) tickets`;
  const rows = await tx.db.select({ of: sql<string>`waiting_id`, blocker: ticketBrief }).from(asTickets(first));
  const byTicket = groupBy(rows, (row) => row.of);
  return (ticketId) => (byTicket.get(ticketId) ?? []).map(({ blocker }) => blocker);
}

export function isDeferred({ notBefore }: Pick<TicketRow, "notBefore">): boolean {
  return notBefore !== null && Date.parse(notBefore) > Date.now();
}

export function whyPending(ticket: Pick<TicketRow, "blockReason" | "notBefore">, blockedBy: TicketBrief[]): string {
  if (ticket.blockReason !== null) return ticket.blockReason;
  if (blockedBy.length > 0) {
    return `Waits for ${someOf(blockedBy.map(({ ticketNumber, status }) => `#${ticketNumber} (${status})`))}`;
  }
  return isDeferred(ticket) ? `Deferred until ${ticket.notBefore}` : "Its specification is not ready for work";
}

export async function blockedTickets(
  tx: Reader,
  request: Paging & Pick<TicketFilter, "specificationId" | "heldOnly" | "repository" | "fields">,
): Promise<Page<BlockedTicket>> {
  const page = await findTickets(tx, { ...request, status: ["pending"] });
  const blockers = await blockersOf(
    tx,
    page.items.map(({ id }) => id),
  );
  return mapPage(page, (row) => {
    const blockedBy = blockers(row.id);
    const daysBlocked = Math.max(0, Math.floor((Date.now() - Date.parse(row.blockedAt ?? row.createdAt)) / DAY_MS));
    return { ticket: presentTicket(row), blockedBy, reason: whyPending(row, blockedBy), daysBlocked };
  });
}
