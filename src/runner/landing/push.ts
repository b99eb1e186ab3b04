// --merge push. Each ticket becomes one commit on the default branch, so every commit there has been tested.

import { messageOf } from "../../base/errors.js";
import type { Git } from "../../base/git.js";
import { refreshDocuments } from "../attempt/documents.js";
import { conflictWith, Failure, Fatal } from "../errors.js";
import { commitMessage, isRunnersBranch, submittedTrailer } from "../git/names.js";
import { PushRefused } from "../git/remote.js";
import { describeRun, firstToFail, reportCheck, requireGreen, testsFor } from "../testing.js";
import type { Ending, Run } from "../types.js";
import type { Workplace } from "../workplace.js";
import type { Submission } from "./submission.js";

interface Merged {
  commit: string;
  /** Set where this runner has just pushed it, so that it is the default branch's tip and the worktree has its files. */
  isOurs?: true;
}

export async function mergeByPush(run: Run, place: Workplace, submission: Submission): Promise<Ending> {
  const { ticket, commit } = submission;
  const merging = run.inMergeQueue(() => pushAndReport(run, place, submission));
  // A merge that failed leaves nothing to tidy. Its error is dealt with below.
  const settled = merging.catch(() => undefined);
  place.finishBeforeLeaving(tidyAfter(settled, run, place, submission));
  try {
    const merged = await merging;
    if (!merged) return { result: "dropped", detail: "It was cancelled or sent back before its merge." };
    return { result: "merged", detail: `as ${merged.commit.slice(0, 7)}` };
  } catch (error) {
    if (error instanceof PushRefused)
      throw new Fatal(`${error.message} If the branch is protected, use --merge pull-request.`);
    if (!(error instanceof Failure)) throw error;
    await reportCheck(run, { ticketId: ticket.id, commit, name: "merge", passed: false, output: error.message });
    return { result: "failed", detail: error.message };
  }
}

/** The worker does not wait for this, and the merge stands whether or not it works. */
async function tidyAfter(
  merging: Promise<Merged | undefined>,
  run: Run,
  { worktree }: Workplace,
  { branch, commit }: Submission,
): Promise<void> {
  const mention = (error: unknown): void => run.observer.note(`After a merge: ${messageOf(error)}`);
  // Queued right behind its merge, so that older documents are never uploaded over a later merge's.
  await run
    .inMergeQueue(async () => {
      const merged = await merging;
      if (merged?.isOurs) await refreshDocuments(run, worktree, await run.reader.settingsAt(merged.commit));
    })
    .catch(mention);
  if ((await merging) && isRunnersBranch(branch))
    await run.remote.deleteBranch(worktree.git, branch, commit).catch(mention);
}

/** Starts over each time that someone else's push comes first. Gives nothing where the ticket no longer waits. */
async function pushAndReport(run: Run, place: Workplace, submission: Submission): Promise<Merged | undefined> {
  const { backlog, remote } = run;
  const { ticket, commit } = submission;
  const { git } = place.worktree;
  const report = (merged: string): Promise<unknown> =>
    backlog.write("ticket", { operation: "merged", ticketId: ticket.id, commit: merged });
  for (;;) {
    run.stop.throwIfAborted();
    const { base } = await remote.tips();
    // The commits that only the submission has, each followed by its parents.
    const unmerged = await git.run(["rev-list", "--parents", `${base}..${commit}`]);
    const isOnTop = unmerged === `${commit} ${base}`;
    // A runner may have pushed the work and died before it said so.
    const earlier = unmerged === "" ? commit : !isOnTop && (await findSquashed(git, base, commit));
    if (earlier) return report(earlier).then(() => ({ commit: earlier }));

    if (isOnTop) await place.worktree.resetTo(commit);
    const candidate = isOnTop ? commit : await squashAndTest(run, place, submission, base);
    const now = await backlog.ticket(ticket.id);
    if (now.status === "done") return { commit: now.mergedCommits.at(-1) ?? commit };
    if (now.status !== "merging" || now.commit !== commit) return undefined;
    if ((await remote.push(git, candidate, remote.defaultBranch)) === "moved") continue;
    run.green.add(candidate);
    await report(candidate);
    return { commit: candidate, isOurs: true };
  }
}

/** The commit of the default branch that a runner made of this submitted one. Empty where there is none. */
function findSquashed(git: Git, base: string, commit: string): Promise<string> {
  return git.run(["rev-list", "--max-count=1", `--grep=^${submittedTrailer(commit)}$`, `${commit}..${base}`]);
}

async function squashAndTest(
  run: Run,
  place: Workplace,
  { ticket, commit }: Submission,
  base: string,
): Promise<string> {
  const { worktree } = place;
  const conflicts = await worktree.stageOnto(base, commit);
  if (conflicts.length > 0) throw conflictWith(run.remote.label, conflicts);
  const candidate = await worktree.commitStaged(commitMessage(ticket, submittedTrailer(commit)));
  if ((await worktree.changedBetween(commit, candidate)).length === 0) return candidate;

  const tests = testsFor(run, ticket, await run.reader.settingsAt(base));
  const failed = await firstToFail(run, place, tests.length > 0 ? [run.options.setup, ...tests] : []);
  if (!failed) return candidate;
  await requireGreen(run, base);
  throw new Failure(
    `The work passes alone, but not with what has reached ${run.remote.label} since. ${describeRun(failed)}`,
  );
}
