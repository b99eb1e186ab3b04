// A squash or a rebase brings a branch's change into the default branch as other commits.
import type { Git } from "../../base/git.js";
import { mergeBase } from "../repository/branches.js";

/** How many of the commits that touch a branch's files are tried, oldest first. */
const MOST_CANDIDATES = 200;

function changedFiles(git: Git, from: string, to: string): Promise<string[]> {
  return git.paths(["diff-tree", "-r", "-z", "--name-only", from, to]);
}

/** Whether merging `work` into `commit` would change nothing. A git before 2.38 cannot tell, and says no. */
async function mergesToNothing(git: Git, commit: string, work: string): Promise<boolean> {
  const { status, stdout } = await git.attempt(["merge-tree", "--write-tree", commit, work]);
  return status === 0 && stdout.trim() === (await git.run(["rev-parse", `${commit}^{tree}`]));
}

/** The first commit of HEAD's own line that has the whole change of `work`. One that `since` had too is old. */
export async function findSameChange(git: Git, work: string, since: string[] = []): Promise<string | undefined> {
  const base = await mergeBase(git, work, "HEAD");
  const files = new Set(base ? await changedFiles(git, base, work) : []);
  if (files.size === 0) return undefined;

  const hasSameFiles = async (commit: string): Promise<boolean> =>
    !(await changedFiles(git, commit, work)).some((file) => files.has(file));
  const tests = new Set([hasSameFiles, (commit: string) => mergesToNothing(git, commit, work)]);
  for (const test of tests) for (const old of since) if (await test(old)) tests.delete(test);

  const range = ["HEAD", ...[base, ...since].map((commit) => `^${commit}`)];
  const candidates = await git.run(["rev-list", "--first-parent", "--reverse", "--stdin"], {
    input: [...range, "--", ...files, ""].join("\n"),
    env: { GIT_LITERAL_PATHSPECS: "1" },
  });
  for (const commit of candidates.split("\n").filter(Boolean).slice(0, MOST_CANDIDATES)) {
    for (const test of tests) if (await test(commit)) return commit;
  }
  return undefined;
}
