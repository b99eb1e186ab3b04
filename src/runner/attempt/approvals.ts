// A break that needs approval blocks its ticket with a question. An admin's decision is the answer.
import { ignoring } from "../../client/server-error.js";
import type { AttentionItem } from "../../domain/reports/attention.js";
import type { Run } from "../types.js";

export const NEEDS_APPROVAL = "Its API change breaks clients, and waits for an admin to approve or decline it.";

/** Whether this is the question by which a runner has parked such a ticket. */
export function waitsForApproval({ questionId, summary }: AttentionItem): boolean {
  return questionId !== undefined && summary.includes(`asks: ${NEEDS_APPROVAL}`);
}

/** Gives how many tickets can go on now. */
export async function resumeDecided({ backlog }: Run): Promise<number> {
  const items = await backlog.all<AttentionItem>("get_report", { type: "attention" });
  const undecided = new Set(items.filter(({ kind }) => kind === "approval").map(({ ticketId }) => ticketId));
  const decided = items.filter((item) => waitsForApproval(item) && !undecided.has(item.ticketId));
  for (const { ticketId, questionId } of decided) {
    const text = "The change no longer waits for approval. The decision is earlier in this thread.";
    // A person or another runner may be quicker.
    await backlog
      .write("ticket", { operation: "answer", ticketId, questionId, text })
      .catch(ignoring("conflict", "invalid_state"));
  }
  return decided.length;
}
