// The user's clone, as a way to its remote. The runner stores objects and lists its worktrees there. It never moves
// the clone's branches or touches its files, and never overwrites a commit on the remote.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Git, GitError, unattended } from "../../base/git.js";
import { oneAtATime, sleep } from "../timing.js";

const TRIES = 4;
const TRIES_WHEN_REFUSED = 3;
const TRANSFER_SECONDS = 15 * 60;

/** `moved`: the branch has commits that ours lacks. */
export type Pushed = "pushed" | "moved";

/** The remote was reached, and said no: a protected branch, a hook or a size limit. */
export class PushRefused extends Error {}

export class Remote {
  /** Git's list of worktrees is not safe to change while it is read, as a fetch does. */
  readonly exclusively = oneAtATime();
  private readonly fetched = new Set<string>();

  private constructor(
    readonly clone: Git,
    readonly name: string,
    private readonly address: string,
    readonly defaultBranch: string,
  ) {}

  static async open(clone: Git, name: string): Promise<Remote> {
    const url = await clone.attempt(["remote", "get-url", "--", name]);
    if (url.status !== 0) {
      throw new Error(`This clone has no remote ${name}. Add it with git remote add, or name another with --remote.`);
    }
    const listed = await clone.attempt(["ls-remote", "--symref", "--", name, "HEAD"], unattended(TRANSFER_SECONDS));
    if (listed.status !== 0) throw new Error(`The remote ${name} cannot be read. Git says: ${listed.stderr}`);
    const branch = /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(listed.stdout)?.[1];
    if (!branch) throw new Error(`The remote ${name} has no default branch. Push one, and make it the remote's HEAD.`);
    // A relative path would lead elsewhere from a worktree.
    const path = resolve(clone.folder, url.stdout.trim());
    return new Remote(clone, name, existsSync(path) ? path : name, branch);
  }

  get label(): string {
    return `${this.name}/${this.defaultBranch}`;
  }

  /** The commits at which the default branch and, if it exists, one other stand now. Both are then in the clone. */
  tips(other = this.defaultBranch): Promise<{ base: string; other?: string }> {
    return retrying(async () => {
      const refs = [this.defaultBranch, other].map((branch) => `refs/heads/${branch}`);
      const listed = await this.clone.run(["ls-remote", "--", this.address, ...refs], unattended(TRANSFER_SECONDS));
      const lines = listed.split("\n").map((line) => line.split("\t"));
      const [base, tip] = refs.map((ref) => lines.find(([, name]) => name === ref)?.[0]);
      if (!base) throw new Error(`${this.label} no longer exists.`);
      for (const commit of [base, tip ?? base]) await this.fetch(commit);
      return { base, other: tip };
    });
  }

  /** By hash and into no ref, so that runners in one clone, and its user, never contend for a lock. */
  private async fetch(commit: string): Promise<void> {
    if (this.fetched.has(commit)) return;
    await this.exclusively(async () => {
      if (this.fetched.has(commit)) return;
      const flags = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules"];
      await this.clone.run(["fetch", ...flags, "--", this.address, commit], unattended(TRANSFER_SECONDS));
      this.fetched.add(commit);
    });
  }

  /** `from` is a worktree, so that a pre-push hook runs there. */
  push(from: Git, commit: string, branch: string, ...flags: string[]): Promise<Pushed> {
    const args = [
      "push",
      "--porcelain",
      "--no-follow-tags",
      ...flags,
      "--",
      this.address,
      `${commit}:refs/heads/${branch}`,
    ];
    return retrying(async () => {
      const result = await from.attempt(args, unattended(TRANSFER_SECONDS));
      if (result.status === 0) {
        this.fetched.add(commit);
        return "pushed";
      }
      if (result.stdout.includes("[rejected]")) return "moved";
      // The loser of two pushes in the same instant gets this answer too, and "moved" at its next try.
      if (result.stdout.includes("[remote rejected]")) {
        throw new PushRefused(`${this.name} refused the push to ${branch}: ${result.stderr.trim()}`);
      }
      throw new GitError(args, result);
    });
  }

  /** Only while it stands at this commit. A branch that stays behind does no harm. */
  async deleteBranch(from: Git, branch: string, commit: string): Promise<void> {
    const ref = `refs/heads/${branch}`;
    const flags = ["--quiet", "--no-verify", "--delete", `--force-with-lease=${ref}:${commit}`];
    await from.attempt(["push", ...flags, "--", this.address, ref], unattended(TRANSFER_SECONDS));
  }
}

/** For a network that falters, and for a lock that another process holds for a moment. */
export async function retrying<T>(work: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (tries >= (error instanceof PushRefused ? TRIES_WHEN_REFUSED : TRIES)) throw error;
      await sleep(100 * 3 ** tries);
    }
  }
}
