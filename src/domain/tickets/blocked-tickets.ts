import { and, asc, eq } from "drizzle-orm";
import { mapPage, type Page, type Paging } from "../../base/page.js";
import { someOf } from "../../base/text.js";
import { dependencies, tickets } from "../../db/schema/index.js";
import { isAnyOf } from "../../db/statement.js";
import type { Reader } from "../core/tenant.js";
import { findTickets, type TicketFilter } from "./find-tickets.js";
import { presentTicket, type Ticket, type TicketBrief, type TicketRow, ticketBrief } from "./ticket.js";

const DAY_MS = 86_400_000;

export interface BlockedTicket {
  ticket: Ticket;
  blockedBy: TicketBrief[];
  reason: string;
  daysBlocked: number;
}

/** For each of these tickets, its dependencies that are not done. */
export async function blockersOf(tx: Reader, ticketIds: string[]): Promise<(ticketId: string) => TicketBrief[]> {
  const rows = await tx.db
    .select({ of: dependencies.ticketId, blocker: ticketBrief })
    .from(dependencies)
    .innerJoin(tickets, and(eq(tickets.id, dependencies.dependsOnId), eq(tickets.projectId, dependencies.projectId)))
    .where(and(eq(dependencies.projectId, tx.projectId), isAnyOf(dependencies.ticketId, ticketIds)))
    .orderBy(asc(tickets.ticketNumber));
  return (ticketId) =>
    rows.filter((row) => row.of === ticketId && row.blocker.status !== "done").map((row) => row.blocker);
}

export function whyPending(ticket: Pick<TicketRow, "blockReason">, blockedBy: TicketBrief[]): string {
  if (ticket.blockReason !== null) return ticket.blockReason;
  if (blockedBy.length === 0) return "Its specification is not ready for work";
  return `Waits for ${someOf(blockedBy.map(({ ticketNumber, status }) => `#${ticketNumber} (${status})`))}`;
}

export async function blockedTickets(
  tx: Reader,
  request: Paging & Pick<TicketFilter, "specificationId" | "heldOnly">,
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
