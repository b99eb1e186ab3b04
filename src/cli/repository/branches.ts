import type { Git } from "../../base/git.js";

export const HOW_TO_UNSHALLOW =
  "Run git fetch --unshallow, or check out with fetch-depth: 0 on GitHub Actions or GIT_DEPTH: 0 on GitLab.";

export async function isShallow(git: Git): Promise<boolean> {
  return (await git.run(["rev-parse", "--is-shallow-repository"])) === "true";
}

export async function headOf(git: Git): Promise<string> {
  const head = await git.commitOf("HEAD");
  if (head === undefined) throw new Error("This repository has no commit yet. Make one first.");
  return head;
}

async function targetOf(git: Git, ref: string, prefix: string): Promise<string | undefined> {
  const { status, stdout } = await git.attempt(["symbolic-ref", "--quiet", ref]);
  return status === 0 ? stdout.trim().slice(prefix.length) : undefined;
}

/** CI checks out a commit without its branch, and names that in a variable. */
export async function currentBranch(git: Git): Promise<string | undefined> {
  const { GITHUB_HEAD_REF, CI_MERGE_REQUEST_SOURCE_BRANCH_NAME, CI_COMMIT_BRANCH } = process.env;
  const named = GITHUB_HEAD_REF || CI_MERGE_REQUEST_SOURCE_BRANCH_NAME || CI_COMMIT_BRANCH || undefined;
  return (await targetOf(git, "HEAD", "refs/heads/")) ?? named;
}

/** As the clone has it from its remote, else by the usual names. */
export async function defaultBranch(git: Git): Promise<string | undefined> {
  const recorded = await targetOf(git, "refs/remotes/origin/HEAD", "refs/remotes/origin/");
  if (recorded !== undefined) return recorded;
  for (const name of ["main", "master"]) if (await tipOf(git, name)) return name;
  return undefined;
}

/** The remote's, where this clone knows it. */
export async function tipOf(git: Git, branch: string): Promise<string | undefined> {
  return (await git.commitOf(`refs/remotes/origin/${branch}`)) ?? git.commitOf(`refs/heads/${branch}`);
}

/** Undefined where this clone has no commit that both come from. */
export async function mergeBase(git: Git, one: string, other: string): Promise<string | undefined> {
  return (await git.attempt(["merge-base", one, other])).stdout.trim() || undefined;
}
