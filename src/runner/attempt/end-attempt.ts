// An attempt that did not reach its completion. The work is pushed first, so whoever takes the ticket next finds it.

import { messageOf } from "../../base/errors.js";
import { shortened } from "../../base/text.js";
import { isRefused } from "../../client/server-error.js";
import { SESSION_OVER } from "../backlog.js";
import { Failure } from "../errors.js";
import { PushRefused } from "../git/remote.js";
import type { Ending } from "../types.js";
import type { Attempt } from "./attempt.js";
import { sessionOf } from "./run-agent.js";
import { saveWork } from "./save-work.js";

const MOST_CHARACTERS = 12_000;

function isWorksFault(error: unknown): boolean {
  const refusals = ["gate_failed", "conflict", "invalid_document", "limit_exceeded"];
  return error instanceof Failure || error instanceof PushRefused || isRefused(error, ...refusals);
}

/** The server's advice on how to call it again is for an agent that completes its own ticket. */
function withoutAdvice(message: string): string {
  return message.replace(
    / (Check each, and once it holds|The ticket stays open,)[\s\S]*|\nMake the change compatible[\s\S]*/,
    "",
  );
}

export async function endAttempt(attempt: Attempt, error: unknown): Promise<Ending> {
  const { run, claim, held, place, brake } = attempt;
  const whereabouts = await saveWork(run, place, claim.ticket).then(
    (branch) => (branch ? `\n\nThe work is on the branch ${branch}.` : ""),
    (fault) =>
      `\n\nThe work could not be pushed, and stays in ${place.worktree.folder}. ${shortened(messageOf(fault), 1000)}`,
  );
  if (isRefused(error, ...SESSION_OVER)) return endedElsewhere(attempt);

  const reason = shortened(error instanceof Failure ? error.message : withoutAdvice(messageOf(error)), MOST_CHARACTERS);
  const send = (how: object, ending: Ending): Promise<Ending> =>
    run.backlog.write("action_work_session", { ...held, ...how }).then(
      () => ending,
      (refusal) => (isRefused(refusal, ...SESSION_OVER) ? endedElsewhere(attempt) : Promise.reject(refusal)),
    );
  if (isRefused(error, "breaking_change")) {
    brake.release();
    return send(
      { awaitApproval: true, notes: reason + whereabouts },
      { result: "waiting", detail: "for an admin to approve its breaking change" },
    );
  }
  // Ctrl+C also reaches the git command that is running, and that is not the ticket's fault.
  if (isWorksFault(error) && !run.stop.aborted) {
    if (!(error instanceof Failure && error.failedAtOnce)) brake.release();
    return send({ failure: reason + whereabouts }, { result: "failed", detail: reason });
  }
  if (!run.stop.aborted) brake.pause(reason);
  const notes = `The runner gave it back. ${reason}${whereabouts}`;
  return send({ release: true, notes }, { result: "returned", detail: reason });
}

/** The agent ended the session itself, or a person did, or the lease lapsed and another took the ticket. */
async function endedElsewhere({ run, claim, brake }: Attempt): Promise<Ending> {
  brake.release();
  try {
    const [session, ticket] = await Promise.all([sessionOf(run, claim), run.backlog.ticket(claim.ticket.id)]);
    if (session.blockReason) return { result: "waiting", detail: `for an answer: ${session.blockReason}` };
    if (session.failure) return { result: "failed", detail: `The agent gave up: ${session.failure}` };
    if (ticket.status === "cancelled") return { result: "dropped", detail: "It was cancelled or split." };
    return { result: "dropped", detail: session.endedBy ? `${session.endedBy} took it back.` : "Its lease lapsed." };
  } catch (error) {
    if (isRefused(error, "not_found")) return { result: "dropped", detail: "It was deleted." };
    throw error;
  }
}
