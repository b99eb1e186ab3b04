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

export async function mergeByPush(run: Run, place: Workplace, submission: Submission): Promise<Ending> {
  const { ticket, branch, commit } = submission;
  try {
    const merged = await run.inMergeQueue(() => pushAndReport(run, place, submission));
    if (!merged) return { result: "dropped", detail: "It was cancelled or sent back before its merge." };
    if (isRunnersBranch(branch)) await run.remote.deleteBranch(place.worktree.git, branch, commit).catch(mention(run));
    return { result: "merged", detail: `as ${merged.slice(0, 7)}` };
  } catch (error) {
    if (error instanceof PushRefused)
      throw new Fatal(`${error.message} If the branch is protected, use --merge pull-request.`);
    if (!(error instanceof Failure)) throw error;
    await reportCheck(run, { ticketId: ticket.id, commit, name: "merge", passed: false, output: error.message });
    return { result: "failed", detail: error.message };
  }
}

/** For the tidying after a merge, which stands whether or not that works. */
function mention({ observer }: Run): (error: unknown) => void {
  return (error) => observer.note(`After a merge: ${messageOf(error)}`);
}

/** Starts over each time that someone else's push comes first. Gives the commit that has the work. */
async function pushAndReport(run: Run, place: Workplace, submission: Submission): Promise<string | undefined> {
  const { backlog, remote, reader } = run;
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
    if (earlier) return report(earlier).then(() => earlier);

    if (isOnTop) await place.worktree.resetTo(commit);
    const candidate = isOnTop ? commit : await squashAndTest(run, place, submission, base);
    const now = await backlog.ticket(ticket.id);
    if (now.status === "done") return now.mergedCommits.at(-1);
    if (now.status !== "merging" || now.commit !== commit) return undefined;
    if ((await remote.push(git, candidate, remote.defaultBranch)) === "moved") continue;
    run.green.add(candidate);
    await report(candidate);
    await refreshDocuments(run, place.worktree, await reader.settingsAt(base)).catch(mention(run));
    return candidate;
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
