// What is added to a ticket in any status, and changes none.
import { and, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { MAX_PAGE } from "../../base/fields.js";
import { LIMITS } from "../../base/limits.js";
import type { Discovery, PullRequest } from "../../db/schema/index.js";
import { tickets } from "../../db/schema/index.js";
import { inBatches, isAnyOf, textArray } from "../../db/statement.js";
import { SERVER } from "../core/caller.js";
import { requireRoomIn } from "../core/size-limit.js";
import type { Writer } from "../core/tenant.js";
import { post, postAll } from "../tickets/thread.js";
import type { TicketRow } from "../tickets/ticket.js";
import { idsIn, inSpecification, isAmong, isTicket } from "../tickets/tickets-among.js";
import { supersedeLapsed } from "./lapses.js";

/** A note that its next holder must act on. It stands in the thread too. */
export async function addReviewNote(tx: Writer, ticket: TicketRow, note: string): Promise<void> {
  const [saved] = await tx.db
    .update(tickets)
    .set({ reviewNotes: [...ticket.reviewNotes, note].slice(-LIMITS.listItems) })
    .where(isTicket(tx, ticket.id))
    .returning({ bytes: tickets.bytes });
  requireRoomIn("ticket", { before: ticket.bytes, after: present(saved).bytes });
  await post(tx, { ticketId: ticket.id, kind: "comment", text: note });
}

/** News of others' changes, by ticket id. A ticket keeps the latest, and its thread all of them. */
export async function addDiscoveries(tx: Writer, all: [ticketId: string, Discovery][]): Promise<void> {
  for (const batch of inBatches(all)) {
    const kept = sql`case when jsonb_array_length(discoveries) < ${MAX_PAGE} then discoveries else discoveries - 0 end`;
    const added = sql`jsonb_build_array(${JSON.stringify(Object.fromEntries(batch))}::jsonb -> tickets.id)`;
    await tx.db
      .update(tickets)
      .set({ discoveries: sql`${kept} || ${added}` })
      .where(isAmong(tx.projectId, idsIn(textArray(batch.map(([id]) => id)))));
    await postAll(
      tx,
      batch.map(([ticketId, { summary }]) => ({ ticketId, kind: "notice", author: SERVER.name, text: summary })),
    );
  }
}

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
