import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { resolve } from "node:path";
import { Git, GitError } from "../../base/git.js";
import { type Remote, retrying } from "./remote.js";

const CONFLICT_MARKER = "^(<<<<<<<|>>>>>>>) ";

/** A checkout of the runner's own. Its HEAD is detached, so it takes no branch from the user or another runner. */
export class Worktree {
  readonly git: Git;

  constructor(
    private readonly remote: Remote,
    readonly folder: string,
  ) {
    // Otherwise each commit and merge starts a second git, to see whether the user's clone needs tidying.
    this.git = new Git(folder, ["maintenance.auto=false"]);
  }

  create(commit: string): Promise<void> {
    const { clone, exclusively } = this.remote;
    return retrying(async () => {
      if (existsSync(this.folder)) await this.remove();
      // The files are written outside the lock, so that a large repository does not make workers queue.
      const flags = ["--quiet", "--force", "--detach", "--no-checkout"];
      await exclusively(() => clone.run(["worktree", "add", ...flags, this.folder, commit]));
      await this.git.run(["checkout", "--quiet", "--force", "--detach", commit]);
    });
  }

  /** Also one that was only half made. */
  async remove(): Promise<void> {
    const { clone, exclusively } = this.remote;
    await rm(this.folder, { recursive: true, force: true, maxRetries: 3 });
    await exclusively(() => clone.attempt(["worktree", "remove", "--force", "--force", this.folder]));
  }

  head(): Promise<string> {
    return this.git.run(["rev-parse", "HEAD"]);
  }

  /** Drops all that is not in the commit, except what git ignores, such as installed packages. */
  async resetTo(commit: string): Promise<void> {
    await this.git.run(["checkout", "--quiet", "--force", "--detach", commit]);
    await this.git.run(["clean", "--quiet", "--force", "-d"]);
  }

  /** Commits whatever has changed, and gives HEAD. Call it only when no program runs here. */
  async commitAll(message: string): Promise<string> {
    if ((await this.git.attempt(["add", "--all"])).status !== 0) {
      // A program that was killed may have left the index locked.
      const lock = await this.git.run(["rev-parse", "--git-path", "index.lock"]);
      await rm(resolve(this.folder, lock), { force: true });
      await this.git.run(["add", "--all"]);
    }
    return this.commitStaged(message);
  }

  /** Gives HEAD, which stays where it is if nothing is staged. */
  async commitStaged(message: string): Promise<string> {
    const args = ["commit", "--quiet", "--no-verify", "--cleanup=whitespace", "--file=-"];
    const result = await this.git.attempt(args, { input: message });
    if (result.status !== 0 && !(await this.git.holds(["diff", "--cached", "--quiet"])))
      throw new GitError(args, result);
    return this.head();
  }

  /** Merges the default branch in. Gives the files in conflict, which are left with their markers. */
  catchUp(base: string): Promise<string[]> {
    return this.merge(["--no-edit", "-m", `Merge ${this.remote.label}`, base]);
  }

  /** Stages the whole change of `commit` on top of `base`. Gives the files in conflict. */
  async stageOnto(base: string, commit: string): Promise<string[]> {
    await this.resetTo(base);
    return this.merge(["--squash", commit]);
  }

  private async merge(what: string[]): Promise<string[]> {
    const args = ["merge", "--quiet", "--ff", "--no-verify", ...what];
    const result = await this.git.attempt(args);
    if (result.status === 0) return [];
    const conflicts = await this.git.paths(["diff", "--name-only", "-z", "--diff-filter=U"]);
    if (conflicts.length === 0) throw new GitError(args, result);
    return conflicts;
  }

  /** Makes HEAD a descendant of `earlier`, with its files as they are. */
  async follow(earlier: string): Promise<void> {
    await this.git.run(["merge", "--quiet", "--no-verify", "--strategy=ours", "-m", "Keep the earlier work", earlier]);
  }

  changedBetween(from: string, to: string): Promise<string[]> {
    return this.git.paths(["diff", "--name-only", "--no-renames", "-z", from, to, "--"]);
  }

  /** The files to which HEAD adds a conflict marker. */
  async unresolvedSince(base: string): Promise<string[]> {
    const touched = await this.git.paths(["diff", "--name-only", "-z", `-G${CONFLICT_MARKER}`, base, "HEAD", "--"]);
    if (touched.length === 0) return [];
    const { stdout } = await this.git.attempt(["grep", "--files-with-matches", "-z", "-E", CONFLICT_MARKER]);
    return stdout.split("\0").filter((path) => touched.includes(path));
  }
}
