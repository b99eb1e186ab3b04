// What a worker does: an attempt at a claimed ticket, or the merge of one that another runner submitted.
import { messageOf } from "../base/errors.js";
import type { Claimed } from "../domain/work/claim-ticket.js";
import { type Attempt, work } from "./attempt/attempt.js";
import { endAttempt } from "./attempt/end-attempt.js";
import { keepLease } from "./attempt/lease.js";
import { Fatal } from "./errors.js";
import { openPullRequest } from "./landing/pull-request.js";
import { mergeByPush } from "./landing/push.js";
import type { Submission } from "./landing/submission.js";
import { reportCheck } from "./testing.js";
import type { Ending } from "./types.js";

export type Worker = Pick<Attempt, "run" | "place" | "brake" | "step">;

export async function attemptTicket(worker: Worker, claim: Claimed): Promise<Ending> {
  const held = { ticketId: claim.ticket.id, sessionId: claim.sessionId };
  const lease = keepLease(worker.run, held);
  const attempt = { ...worker, claim, held, signal: lease.signal };
  let submission: Submission | undefined;
  try {
    submission = await work(attempt);
  } catch (error) {
    return await endAttempt(attempt, error);
  } finally {
    lease.end();
  }
  worker.brake.release();
  worker.place.remember({ held: undefined });
  if (!submission) return { result: "done", detail: "It needed no change." };
  const submitted = submission;
  return landing(worker, () => land(worker, submitted));
}

export function adoptSubmission(worker: Worker, submission: Submission): Promise<Ending> {
  const { run, place } = worker;
  const { ticket, branch, commit } = submission;
  return landing(worker, async () => {
    await run.remote.tips(branch);
    const { status } = await run.backlog.ticket(ticket.id);
    if (status !== "merging") return { result: "dropped", detail: `It is ${status} by now.` };
    if ((await run.remote.clone.commitOf(commit)) !== commit) {
      const output = `The submitted commit is no longer on the branch ${branch}.`;
      await reportCheck(run, { ticketId: ticket.id, commit, name: "merge", passed: false, output });
      return { result: "failed", detail: output };
    }
    await place.worktree.create(commit);
    return land(worker, submission);
  });
}

function land({ run, place }: Worker, submission: Submission): Promise<Ending> {
  return (run.options.merge === "push" ? mergeByPush : openPullRequest)(run, place, submission);
}

/** What goes wrong here leaves the ticket `merging`, for this runner or another to take up again. */
async function landing({ run, brake, step }: Worker, go: () => Promise<Ending>): Promise<Ending> {
  step(run.options.merge === "push" ? "merging" : "opening a pull request");
  try {
    return await go();
  } catch (error) {
    if (error instanceof Fatal) throw error;
    if (!run.stop.aborted) brake.pause(messageOf(error));
    return { result: "returned", detail: `Its merge is left for later. ${messageOf(error)}` };
  }
}
