import { Refusal } from "../../base/errors.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { unblock } from "../lifecycle/blocks.js";
import type { Entry } from "../tickets/thread.js";
import { post } from "../tickets/thread.js";
import type { Ticket } from "../tickets/ticket.js";
import { getTicket, labelOf, numberOf, presentTicket } from "../tickets/ticket.js";
import type { TicketCall } from "./open-for-change.js";
import { openTicket } from "./open-for-change.js";

export interface Remark extends TicketCall {
  text: string;
}

export async function comment(tx: Writer, request: Remark): Promise<{ ticket: Ticket; comment: Entry }> {
  const { ticket, author } = await openTicket(tx, request);
  const entry = await post(tx, { ...author, ticketId: ticket.id, kind: "comment", text: request.text });
  const summary = `${entry.author} commented on ${labelOf(ticket)}: ${request.text}`;
  recordEvent(tx, "ticket.commented", ticket, summary, { ...numberOf(ticket), entryId: entry.id });
  return { ticket: presentTicket(ticket), comment: entry };
}

export interface Answer extends Remark {
  /** The block that the caller read. A ticket that keeps failing has no question, so only its time names it. */
  questionId?: string;
  blockedAt?: string;
}

/** Answers the open question, or says how to go on with a ticket that keeps failing. Either clears the block. */
export async function answer(tx: Writer, request: Answer): Promise<{ ticket: Ticket }> {
  const { ticket, author } = await openTicket(tx, request);
  const { id: ticketId, ticketNumber, blockReason, questionId, blockedAt } = ticket;
  if ((request.questionId ?? questionId) !== questionId || (request.blockedAt ?? blockedAt) !== blockedAt) {
    const now =
      blockReason === null
        ? "has been answered already"
        : `is settled, and the ticket now waits on this: ${blockReason}`;
    throw new Refusal(
      "conflict",
      `That question of #${ticketNumber} ${now}. Read its thread, then answer again or comment.`,
      {
        ticketId,
        questionId: questionId ?? undefined,
      },
    );
  }
  if (blockReason === null) {
    const message = `#${ticketNumber} has no open question. To say something on it, use the operation comment.`;
    throw new Refusal("invalid_state", message, { ticketId, status: ticket.status });
  }
  await unblock(tx, ticket, request.text, author);
  return { ticket: await getTicket(tx, ticketId) };
}
