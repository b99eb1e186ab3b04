// Links from a ticket to its pull requests and blueprints. None changes its status.
import { and, sql } from "drizzle-orm";
import { type PullRequest, tickets } from "../../db/schema/index.js";
import { isAnyOf } from "../../db/statement.js";
import type { Writer } from "../core/tenant.js";
import { inSpecification, isTicket } from "../tickets/tickets-among.js";
import { supersedeLapsed } from "./lapses.js";

export async function setPullRequests(tx: Writer, ticketId: string, pullRequests: PullRequest[]): Promise<void> {
  await tx.db.update(tickets).set({ pullRequests }).where(isTicket(tx, ticketId));
}

/** Links a blueprint to tickets, or unlinks it: without `ticketIds`, from all. */
export async function setBlueprintLinks(
  tx: Writer,
  { id, specificationId }: { id: string; specificationId: string },
  { linked, ticketIds }: { linked: boolean; ticketIds?: string[] },
): Promise<void> {
  const without = sql`array_remove(${tickets.blueprintIds}, ${id})`;
  const which = ticketIds ? isAnyOf(tickets.id, ticketIds) : sql`${id} = any(${tickets.blueprintIds})`;
  await tx.db
    .update(tickets)
    .set({ blueprintIds: linked ? sql`array_append(${without}, ${id})` : without })
    .where(and(inSpecification(tx, specificationId), which));
  if (ticketIds) await supersedeLapsed(tx, { ticketIds });
}
