import { posix } from "node:path";
import { gitSync } from "../../base/git.js";
import { MAX_BYTES, tooLarge } from "../../diff/parse/limits.js";
import type { Source } from "./disk-source.js";

/** The source for `<git-ref>:<path>`; undefined where the argument has another form. */
export function gitSource(argument: string): Source | undefined {
  const [, ref, path] = /^([^:]+):(?!\/\/|\\)(.+)$/s.exec(argument) ?? [];
  if (!ref || !path) return undefined;
  const found = git(["rev-parse", "--show-prefix", "--verify", "--quiet", "--end-of-options", `${ref}^{tree}`]);
  const [prefix = "", tree] = found.stdout.toString().split("\n");
  if (found.status !== 0 || !tree) {
    const cause = found.stderr.toString().trim().split("\n")[0] || "no such ref; in a shallow clone, fetch it first";
    throw new Error(`${argument} is not a file, and git cannot read ${ref}: ${cause}.`);
  }

  function read(file: string): Uint8Array | undefined {
    // Links are followed inside the tree only: one that leaves it is answered as a link, not as a blob.
    const { stdout } = git(["cat-file", "--batch", "--follow-symlinks"], `${tree}:${file}\n`, file);
    const start = stdout.indexOf("\n") + 1;
    const size = /^\w+ blob (\d+)\n$/.exec(stdout.subarray(0, start).toString())?.[1];
    return size === undefined || file.includes("\n") ? undefined : stdout.subarray(start, start + Number(size));
  }

  // As in git, a path starts at the top of the repository unless it starts with "./" or "../".
  return { root: posix.join(/^\.\.?\//.test(path) ? prefix : "", path), read };
}

function git(args: string[], input = "", file?: string) {
  const result = gitSync(args, { input, maxBytes: MAX_BYTES + 1024 });
  if (!result) throw tooLarge(file);
  return result;
}
