// What had happened to new tickets in the tool that they come from.
import { sql } from "drizzle-orm";
import { LIMITS } from "../../base/limits.js";
import { counted, shortened } from "../../base/text.js";
import { NOW, tickets } from "../../db/schema/index.js";
import { textArray } from "../../db/statement.js";
import { NEEDS, raiseAttention } from "../core/raise-attention.js";
import type { Writer } from "../core/tenant.js";
import type { ImportedTicketInput } from "../tickets/imported-input.js";
import type { NewEntry } from "../tickets/thread.js";
import { postAll } from "../tickets/thread.js";
import type { PlacedTicket } from "../tickets/ticket.js";
import { idsIn, isAmong } from "../tickets/tickets-among.js";
import { recordDropped } from "./dropped.js";

export type Past = Pick<ImportedTicketInput, "source" | "closed" | "blockReason" | "comments">;

type Arrival = Past & Omit<PlacedTicket, "status" | "ancestors">;

function closingOf({ closed, source }: Arrival): string {
  const what = `Imported as ${closed?.as} from ${source?.name}, where it was ${source?.id}. No work on it was done here.`;
  return closed?.reason ? shortened(`${what}\n\n${closed.reason}`, LIMITS.textCharacters - 1) : what;
}

function threadOf(ticket: Arrival): NewEntry[] {
  const { id: ticketId, comments = [], closed } = ticket;
  // Anyone who may write can name any author, so the name says that it is only a claim.
  const entries = comments.map(({ author = "someone", ...comment }): NewEntry => {
    return { ...comment, ticketId, kind: "comment", author: `${author} (imported)` };
  });
  return closed ? [...entries, { ticketId, kind: "notice", text: closingOf(ticket) }] : entries;
}

/** For tickets that this transaction has added: their threads, their blocks, and the review's list of the cancelled. */
export async function carryOver(tx: Writer, arrivals: Arrival[]): Promise<void> {
  await postAll(tx, arrivals.flatMap(threadOf));
  await recordDropped(
    tx,
    arrivals.flatMap((ticket) =>
      ticket.stage === "cancelled" ? { ticket, kind: "cancelled" as const, text: closingOf(ticket) } : [],
    ),
  );
  await block(
    tx,
    arrivals.flatMap((ticket) => (ticket.blockReason ? { ...ticket, blockReason: ticket.blockReason } : [])),
  );
}

async function block(tx: Writer, held: (Arrival & { blockReason: string })[]): Promise<void> {
  const [first] = held;
  if (!first) return;
  await postAll(
    tx,
    held.map(({ id, blockReason }) => ({ ticketId: id, kind: "question", text: blockReason })),
  );
  const question = sql`from thread_entries
    where ticket_id = tickets.id and project_id = tickets.project_id and kind = 'question'`;
  await tx.db
    .update(tickets)
    .set({
      blockReason: sql`(select text ${question})`,
      questionId: sql`(select 'cmt_' || position ${question})`,
      blockedAt: NOW,
    })
    .where(isAmong(tx.projectId, idsIn(textArray(held.map(({ id }) => id)))));
  // One event for all, since each may become a notification.
  const need = NEEDS.question(first, first.blockReason);
  const others = held.length > 1 ? ` (and ${counted(held.length - 1, "more imported ticket")})` : "";
  raiseAttention(tx, first, { ...need, summary: need.summary + others });
}
