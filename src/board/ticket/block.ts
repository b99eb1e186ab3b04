// A blocked ticket waits for a person: to answer its question, or to look at why it keeps failing.
import type { Ticket } from "../api/types.js";
import { changeTicket } from "./calls.js";

export interface Block {
  ticketId: string;
  ticketNumber: number;
  /** A ticket that keeps failing has none. */
  questionId?: string;
  since: string;
  text: string;
}

export const TRY_AGAIN = "Try again.";

/** The server also blocks a ticket that awaits an approval. The board shows that one's proposal instead. */
export function isBlocked({ blockReason, awaitsApproval }: Pick<Ticket, "blockReason" | "awaitsApproval">): boolean {
  return blockReason !== undefined && !awaitsApproval;
}

export function blockOf(ticket: Ticket): Block | undefined {
  const { id, ticketNumber, questionId, blockedAt, blockReason } = ticket;
  if (!isBlocked(ticket) || blockReason === undefined || blockedAt === undefined) return undefined;
  return { ticketId: id, ticketNumber, questionId, since: blockedAt, text: blockReason };
}

/** The server refuses it if another block has taken this one's place. */
export function answer({ ticketId, questionId, since }: Block, text = TRY_AGAIN): Promise<unknown> {
  return changeTicket(ticketId, "answer", { text, questionId, blockedAt: since });
}
