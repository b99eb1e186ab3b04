// Git, always through an argument list: no name or message ever meets a shell.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";

export interface GitOptions {
  input?: string;
  /** Added to this process's variables. */
  env?: Record<string, string>;
  signal?: AbortSignal;
}

export interface GitResult {
  /** Null where a signal ended it. */
  status: number | null;
  stdout: string;
  stderr: string;
}

export class GitError extends Error {
  constructor(
    args: readonly string[],
    readonly result: GitResult,
  ) {
    super(`git ${args[0]} failed: ${result.stderr.trim() || result.stdout.trim() || `status ${result.status}`}`);
  }
}

/** Git in one folder. Put `--end-of-options` before a name that someone else chose. */
export class Git {
  constructor(
    readonly folder: string,
    /** Each as `name=value`. They win over the repository's own. */
    private readonly settings: readonly string[] = [],
  ) {}

  /** The repository that a folder is in, at its top. */
  static async around(folder = process.cwd()): Promise<Git> {
    const { status, stdout, stderr } = await new Git(folder).attempt(["rev-parse", "--show-toplevel"]);
    if (status === 0) return new Git(withoutLastNewline(stdout));
    throw new Error(`Run this in a clone of the repository. Git says: ${stderr.trim()}`);
  }

  /** Whatever its exit status. */
  async attempt(args: readonly string[], { input, env, signal }: GitOptions = {}): Promise<GitResult> {
    const settings = this.settings.flatMap((setting) => ["-c", setting]);
    const child = spawn("git", [...settings, ...args], { cwd: this.folder, signal, env: { ...process.env, ...env } });
    // Git may stop reading early. Its exit status says why.
    child.stdin.on("error", () => {}).end(input);
    const closed = once(child, "close").catch((error) => {
      throw signal?.aborted ? error : cannotRun(error);
    });
    const [[status], stdout, stderr] = await Promise.all([closed, text(child.stdout), text(child.stderr)]);
    return { status, stdout, stderr };
  }

  /** What it prints, without the last newline. A failure throws a GitError. */
  async run(args: readonly string[], options?: GitOptions): Promise<string> {
    const result = await this.attempt(args, options);
    if (result.status !== 0) throw new GitError(args, result);
    return withoutLastNewline(result.stdout);
  }

  /** For a command that says yes or no by its status, as `merge-base --is-ancestor` and `diff --quiet` do. */
  async holds(args: readonly string[]): Promise<boolean> {
    const result = await this.attempt(args);
    if (result.status !== 0 && result.status !== 1) throw new GitError(args, result);
    return result.status === 0;
  }

  /** For a command that lists paths. Give it `-z`. */
  async paths(args: readonly string[]): Promise<string[]> {
    return (await this.run(args)).split("\0").filter(Boolean);
  }

  /** Whether `commit` is `descendant`, or one of its ancestors. */
  async contains(descendant: string, commit: string): Promise<boolean> {
    return commit === descendant || this.holds(["merge-base", "--is-ancestor", commit, descendant]);
  }

  /** The full hash of the commit that a name stands for; undefined where this clone has none. */
  async commitOf(name: string): Promise<string | undefined> {
    const { status, stdout } = await this.attempt(["rev-parse", "--verify", "--end-of-options", `${name}^{commit}`]);
    return status === 0 ? stdout.trim() : undefined;
  }
}

/** For a fetch or a push when nobody is there to type a password, or to notice a transfer that hangs. */
export function unattended(seconds: number): Required<Pick<GitOptions, "env" | "signal">> {
  return { env: { GIT_TERMINAL_PROMPT: "0" }, signal: AbortSignal.timeout(seconds * 1000) };
}

/** For the diff engine, which reads a file at the moment that it meets a reference. Undefined: it printed more. */
export function gitSync(
  args: readonly string[],
  { input = "", maxBytes }: { input?: string; maxBytes: number },
): { status: number | null; stdout: Buffer; stderr: Buffer } | undefined {
  const result = spawnSync("git", args, { input, maxBuffer: maxBytes });
  const code = result.error && "code" in result.error ? result.error.code : undefined;
  if (code === "ENOBUFS") return undefined;
  // After EPIPE, git has already said why it stopped reading.
  if (result.error && code !== "EPIPE") throw cannotRun(result.error);
  return result;
}

function cannotRun(error: Error): Error {
  return new Error(`Git could not be run (${error.message}). Install it.`);
}

function withoutLastNewline(output: string): string {
  return output.replace(/\n$/, "");
}
