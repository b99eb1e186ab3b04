// Whether a ticket's work is in HEAD, and which commit brought it there.
import { type Git, unattended } from "../../base/git.js";
import { trailersIn } from "../repository/trailer.js";
import { findSameChange } from "./same-change.js";

const FETCH_SECONDS = 30;
/** By how much the clocks of the server and of whoever committed may differ. */
const CLOCK_SLACK_MS = 60_000;

export interface Submission {
  ticketNumber: number;
  commit: string;
  /** The merges that were reported in earlier rounds. */
  mergedCommits: string[];
  /** What earlier rounds submitted. Unset for one that named no commit. */
  earlierCommits: (string | undefined)[];
  firstClaimedAt: string;
  lastClaimedAt: string;
}

export type Found = { commit: string; by: "ancestry" | "change" | "trailer" } | { reason: string };

export async function findMerge(git: Git, submission: Submission): Promise<Found> {
  const work = (await commitByHash(git, submission.commit)) ?? (await fetchCommit(git, submission.commit));
  const merges: string[] = [];
  for (const hash of submission.mergedCommits) {
    const merge = await commitByHash(git, hash);
    if (merge) merges.push(merge);
  }
  if (work && (await git.contains("HEAD", work))) return byAncestry(git, work, merges, submission);

  const same = work && (await findSameChange(git, work, merges));
  if (same) return { commit: same, by: "change" };
  const named = await findByTrailer(git, work, merges, submission);
  if (named) return { commit: named, by: "trailer" };
  return {
    reason: work ? "it is not merged" : "this clone lacks its commit. If it was squashed, fetch its branch",
  };
}

/** An agent chose the text, and "HEAD" or a branch's name must not pass for a commit. */
async function commitByHash(git: Git, hash = ""): Promise<string | undefined> {
  const commit = /^[0-9a-f]{4,64}$/i.test(hash) ? await git.commitOf(hash) : undefined;
  return commit?.startsWith(hash.toLowerCase()) ? commit : undefined;
}

/** A forge deletes a merged branch, and still gives out its commits by their full hash. */
async function fetchCommit(git: Git, hash: string): Promise<string | undefined> {
  if (!/^[0-9a-f]{40,64}$/i.test(hash)) return undefined;
  const options = unattended(FETCH_SECONDS);
  await git
    .attempt(["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "origin", hash], options)
    .catch((error) => {
      if (!options.signal.aborted) throw error;
    });
  return commitByHash(git, hash);
}

async function isOlderThan(git: Git, commit: string, time: string): Promise<boolean> {
  const seconds = await git.run(["log", "-1", "--no-show-signature", "--format=%ct", commit, "--"]);
  return Number(seconds) * 1000 < Date.parse(time) - CLOCK_SLACK_MS;
}

async function byAncestry(git: Git, work: string, merges: string[], submission: Submission): Promise<Found> {
  for (const merge of merges) {
    if (await git.contains(merge, work)) return { reason: "its commit was merged in an earlier round" };
  }
  const commit = await arrivalOf(git, work);
  // As when an agent forgets to commit, and gives the commit that it started from.
  if (commit === work && (await isOlderThan(git, work, submission.firstClaimedAt)))
    return { reason: "its commit is older than its first claim. If that is its work, mark it as merged on the board" };
  return { commit, by: "ancestry" };
}

/** The merge that brought an ancestor into HEAD's own line, or that ancestor itself after a fast-forward. */
async function arrivalOf(git: Git, work: string): Promise<string> {
  const descendants = new Set((await git.run(["rev-list", "--ancestry-path", `${work}..HEAD`, "--"])).split("\n"));
  const line = await git.run(["rev-list", "--first-parent", "--parents", "--reverse", `${work}..HEAD`, "--"]);
  const [oldest, firstParent] =
    line
      .split("\n")
      .map((entry) => entry.split(" "))
      .find(([commit = ""]) => descendants.has(commit)) ?? [];
  return oldest && firstParent !== work ? oldest : work;
}

/** Every round's commits have the same trailer, so all that is known of the earlier ones is ruled out. */
async function findByTrailer(
  git: Git,
  work: string | undefined,
  merges: string[],
  { ticketNumber, earlierCommits, lastClaimedAt }: Submission,
): Promise<string | undefined> {
  const old = [...merges, work];
  for (const hash of earlierCommits) {
    const earlier = await commitByHash(git, hash);
    if (earlier) old.push(earlier, await findSameChange(git, earlier));
  }
  const range = ["HEAD", ...old.flatMap((commit) => (commit ? `^${commit}` : []))];
  const newest = (await trailersIn(git, range)).find((trailer) => trailer.ticketNumber === ticketNumber)?.commit;
  const isFromEarlierRound = newest && earlierCommits.length > 0 && (await isOlderThan(git, newest, lastClaimedAt));
  return isFromEarlierRound ? undefined : newest;
}
