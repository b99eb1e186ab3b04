// A break that needs approval blocks its ticket with a question. An admin's decision is the answer.
import type { AttentionItem } from "../../domain/reports/attention.js";
import { isRefused } from "../backlog.js";
import type { Run } from "../types.js";

export const NEEDS_APPROVAL = "Its API change breaks clients, and waits for an admin to approve or decline it.";

/** Gives how many tickets can go on now. */
export async function resumeDecided({ backlog }: Run): Promise<number> {
  const items = await backlog.all<AttentionItem>("get_report", { type: "attention" });
  const undecided = new Set(items.filter(({ kind }) => kind === "approval").map(({ ticketId }) => ticketId));
  const decided = items.filter(
    ({ questionId, summary, ticketId }) =>
      questionId && summary.includes(`asks: ${NEEDS_APPROVAL}`) && !undecided.has(ticketId),
  );
  for (const { ticketId, questionId } of decided) {
    const text = "The change no longer waits for approval. The decision is earlier in this thread.";
    await backlog.write("ticket", { operation: "answer", ticketId, questionId, text }).catch((error) => {
      // A person or another runner was quicker.
      if (!isRefused(error, "conflict", "invalid_state")) throw error;
    });
  }
  return decided.length;
}
