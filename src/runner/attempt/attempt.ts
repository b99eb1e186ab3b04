// One attempt at a ticket, from its claim to its completion. end-attempt.ts has the other ways in which one ends.
import { someOf } from "../../base/text.js";
import type { WorkSession } from "../../domain/tickets/session.js";
import type { Claimed } from "../../domain/work/claim-ticket.js";
import type { Brake } from "../brake.js";
import { conflictWith, Failure, withOutput } from "../errors.js";
import { branchFor, commitMessage } from "../git/names.js";
import { type Submission, submittedBy } from "../landing/submission.js";
import type { Finished } from "../processes/run-program.js";
import { describeRun, firstToFail, reportCheck, requireGreen, testsFor } from "../testing.js";
import type { Repository, Run } from "../types.js";
import type { Workplace } from "../workplace.js";
import { concernsDocuments, latestRevision, proposeDocuments } from "./documents.js";
import type { Held } from "./lease.js";
import { probeAgent, runAgent, sessionOf } from "./run-agent.js";
import { commitWork, saveWork } from "./save-work.js";

/** An agent that ends sooner than this, with nothing done, may never have reached its model. */
const AT_ONCE_MS = 60_000;

export interface Attempt {
  run: Run;
  claim: Claimed;
  held: Held;
  place: Workplace;
  brake: Brake;
  /** Fires when the runner stops or the session has ended. */
  signal: AbortSignal;
  step(name: string): void;
}

interface Prepared {
  branch: string;
  /** Where the default branch stood, and where the worktree stood when the agent began. */
  base: string;
  start: string;
  repository: Repository;
  tests: string[];
  conflicts: string[];
}

/** Gives what is to be merged, or nothing where the ticket is done without a commit. */
export async function work(attempt: Attempt): Promise<Submission | undefined> {
  const { run, claim, place, signal, step } = attempt;
  step("preparing");
  const prepared = await prepare(attempt);
  step("agent at work");
  const situation = { ...prepared, hasEarlierWork: prepared.start !== prepared.base };
  const finished = await runAgent(run, place, claim, situation, signal);
  const commit = await commitWork(place, claim.ticket).catch((error) => {
    throw new Failure(`The work could not be committed. ${error.message}`);
  });
  // Refused where the agent has asked a question, given up or split the ticket.
  await run.backlog.post("work-sessions/renew", attempt.held);
  const session = await sessionOf(run, claim);
  await judgeAgent(attempt, finished, session, {
    isIdle: commit === prepared.start,
    isEmpty: commit === prepared.base,
  });
  return submit(attempt, prepared, session);
}

async function prepare({ run, claim: { ticket }, place, signal }: Attempt): Promise<Prepared> {
  const { worktree } = place;
  const branch = branchFor(ticket, run.remote.defaultBranch);
  const { base, other: earlier } = await run.remote.tips(branch);
  const repository = await run.reader.settingsAt(base);
  await worktree.create(earlier ?? base);
  let [start, conflicts]: [string, string[]] = [base, []];
  if (earlier) {
    const unmerged = await worktree.catchUp(base);
    start = await worktree.commitAll(commitMessage(ticket));
    conflicts = [...new Set([...unmerged, ...(await worktree.unresolvedSince(base))])];
  }
  // Where earlier work has broken the setup, the agent can mend it.
  if (await firstToFail(run, place, [run.options.setup], signal)) await requireGreen(run, base);
  place.remember({ unsaved: { branch, base, follows: earlier ?? base } });
  return { branch, base, start, repository, conflicts, tests: testsFor(run, ticket, repository) };
}

/** Throws unless the agent ended well. A plain error gives the ticket back without using up an attempt. */
async function judgeAgent(
  { run, claim, place, brake, signal }: Attempt,
  { fault, output, ms, timedOut }: Finished,
  session: WorkSession,
  { isIdle, isEmpty }: { isIdle: boolean; isEmpty: boolean },
): Promise<void> {
  const hasVouched = async (): Promise<boolean> =>
    session.notes.length > 0 ||
    (await run.backlog.ticket(claim.ticket.id)).acceptanceCriteria.some((each) => each.validated || each.waivedBecause);
  const problem = fault ?? (isEmpty && !(await hasVouched()) ? "changed nothing and recorded nothing" : undefined);
  if (problem === undefined) return;

  const failure = withOutput(`The agent ${problem}.`, output);
  const lastWords = output.trim().split("\n").at(-1) || `It ${problem}.`;
  const probe = fault && !timedOut ? await probeAgent(run, place, signal) : undefined;
  if (probe?.fault) throw new Error(`The agent fails even without a ticket: ${lastWords}`);
  if (probe || timedOut || !isIdle || ms > AT_ONCE_MS) throw new Failure(failure);
  if (brake.blames(claim.ticket, lastWords)) throw new Failure(failure, true);
  throw new Error(`The agent ${problem} at once, as on other tickets.`);
}

async function submit(attempt: Attempt, prepared: Prepared, session: WorkSession): Promise<Submission | undefined> {
  const { run, claim, held, place, step } = attempt;
  const { ticket } = claim;
  const { repository, tests } = prepared;
  const hasDocuments = concernsDocuments(ticket, repository);
  // Read before the fetch, so that the worktree has all that the workspace had at this revision.
  const baseRevision = hasDocuments ? await latestRevision(run) : undefined;
  const { base } = await run.remote.tips();
  const commit = await catchUp(attempt, base);
  const changed = await place.worktree.changedBetween(base, commit);
  if (commit === base) place.remember({ unsaved: undefined });
  const branch = (await saveWork(run, place, ticket)) ?? prepared.branch;

  // A specyard.yaml that cannot be read would stop every runner once it is merged.
  await run.reader.settingsAt(commit).catch((error) => {
    throw new Failure(`The work leaves specyard.yaml invalid. ${error.message}`);
  });

  step("testing");
  const hasMoved = base !== prepared.base;
  await verify(attempt, { base, commit }, [hasMoved ? run.options.setup : undefined, ...tests]);
  step("completing");
  const summary = session.notes.at(-1) ?? ticket.title;
  const evidence = { ...held, summary, tests: tests.map((command) => ({ command, passed: true })) };
  if (changed.length === 0) {
    await run.backlog.write("workspace", { operation: "withdraw", ...held });
    await run.backlog.write("complete_work_session", { ...evidence, noChange: true });
    return undefined;
  }
  if (hasDocuments) {
    // The tests may have changed files, and the gate must judge what is committed.
    await place.worktree.resetTo(commit);
    await proposeDocuments(run, place.worktree, { ticket, held, repository, changed, baseRevision });
  }
  for (const name of [...tests, submittedBy(run.options.merge)])
    await reportCheck(run, { ticketId: ticket.id, commit, name, passed: true });
  await run.backlog.write("complete_work_session", { ...evidence, branch, commit, awaitMerge: true });
  return { ticket, branch, commit };
}

/** Merges in what reached the default branch while the agent worked. Gives the commit to submit. */
async function catchUp({ run, place }: Attempt, base: string): Promise<string> {
  const { worktree } = place;
  const conflicts = await worktree.catchUp(base);
  if (conflicts.length > 0) throw conflictWith(run.remote.label, conflicts);
  const unresolved = await worktree.unresolvedSince(base);
  if (unresolved.length > 0) throw new Failure(`Conflict markers are left in ${someOf(unresolved)}.`);
  const commit = await worktree.head();
  place.rememberWork(commit);
  return commit;
}

async function verify(
  { run, held, place, signal }: Attempt,
  { base, commit }: { base: string; commit: string },
  commands: (string | undefined)[],
): Promise<void> {
  const failed = await firstToFail(run, place, commands, signal);
  if (!failed) return;
  await requireGreen(run, base);
  const { command, output } = failed;
  await reportCheck(run, { ticketId: held.ticketId, commit, name: command, passed: false, output });
  // In the place of whatever the agent said of this command.
  await run.backlog.write("action_work_session", { ...held, tests: [{ command, passed: false }] });
  throw new Failure(describeRun(failed));
}
