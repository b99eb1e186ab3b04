// A blocked ticket waits for a person: to answer a question, to decide on a break, or to look at why it keeps failing.
import { and } from "drizzle-orm";
import { LIMITS } from "../../base/limits.js";
import { counted, shortened } from "../../base/text.js";
import { NOW, tickets } from "../../db/schema/index.js";
import { NEEDS, raiseAttention } from "../core/raise-attention.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { AWAITS_APPROVAL, IS_AWAITING_APPROVAL } from "../tickets/status.js";
import type { NewEntry } from "../tickets/thread.js";
import { post } from "../tickets/thread.js";
import type { PlacedTicket, TicketRow } from "../tickets/ticket.js";
import { labelOf, numberOf } from "../tickets/ticket.js";
import { isTicket } from "../tickets/tickets-among.js";

/** Who writes the thread's entry, where that is not simply the caller. */
export type Author = Pick<NewEntry, "author" | "agent" | "sessionId">;

/** Returns the question's id. */
export async function askQuestion(tx: Writer, ticket: PlacedTicket, question: string, by: Author): Promise<string> {
  const { id: questionId } = await post(tx, { ...by, ticketId: ticket.id, kind: "question", text: question });
  await tx.db.update(tickets).set({ blockReason: question, blockedAt: NOW, questionId }).where(isTicket(tx, ticket.id));
  return questionId;
}

/** The proposal is what needs a person, so this block raises nothing of its own. */
export async function blockUntilDecided(tx: Writer, ticket: PlacedTicket): Promise<void> {
  await tx.db.update(tickets).set({ blockReason: AWAITS_APPROVAL, blockedAt: NOW }).where(isTicket(tx, ticket.id));
}

/** For a ticket whose proposal no longer waits for an admin. Any other block stays. */
export async function unblockAsDecided(tx: Writer, ticket: PlacedTicket): Promise<void> {
  const freed = await tx.db
    .update(tickets)
    .set({ blockReason: null, blockedAt: null })
    .where(and(isTicket(tx, ticket.id), IS_AWAITING_APPROVAL))
    .returning({ id: tickets.id });
  if (freed.length === 0) return;
  recordEvent(tx, "ticket.unblocked", ticket, `${labelOf(ticket)} no longer waits for an approval`, numberOf(ticket));
}

/** The ticket falls behind its peers. After `maxAttempts` failures it is blocked. Returns whether it is. */
export async function countFailure(tx: Writer, ticket: TicketRow, failure: string, by: Author): Promise<boolean> {
  const failures = ticket.failures + 1;
  const blockReason = shortened(
    `It failed ${counted(failures, "time")}, last with: ${failure}`,
    LIMITS.noticeCharacters,
  );
  const isBlocked = failures >= tx.settings.maxAttempts;
  await post(tx, { ...by, ticketId: ticket.id, kind: "notice", text: `Attempt ${failures} failed: ${failure}` });
  await tx.db
    .update(tickets)
    .set({ failures, ...(isBlocked && { blockReason, blockedAt: NOW }) })
    .where(isTicket(tx, ticket.id));
  if (isBlocked) raiseAttention(tx, ticket, NEEDS.failing(ticket, blockReason));
  return isBlocked;
}

/** Clears the block. A ticket that had failed too often gets all its attempts again. */
export async function unblock(
  tx: Writer,
  ticket: TicketRow,
  answer: string | undefined,
  by: Author = {},
): Promise<void> {
  const text = answer ?? "The block was cleared, without an answer.";
  await post(tx, { ...by, ticketId: ticket.id, kind: answer === undefined ? "notice" : "answer", text });
  await tx.db
    .update(tickets)
    .set({ blockReason: null, blockedAt: null, questionId: null, ...(ticket.questionId === null && { failures: 0 }) })
    .where(isTicket(tx, ticket.id));
  const summary = `Cleared the block on ${labelOf(ticket)}${answer === undefined ? "" : `: ${answer}`}`;
  recordEvent(tx, "ticket.unblocked", ticket, summary, {
    ...numberOf(ticket),
    questionId: ticket.questionId ?? undefined,
  });
}
