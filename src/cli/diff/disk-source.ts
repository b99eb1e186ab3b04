import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { isInside } from "../../base/paths.js";
import { MAX_BYTES, tooLarge } from "../../diff/parse/limits.js";

/** The files of one side, by POSIX paths relative to a folder that references cannot leave. */
export interface Source {
  root: string;
  read(path: string): Uint8Array | undefined;
}

/** The source for a file on disk; undefined where there is no such file. */
export function diskSource(argument: string): Source | undefined {
  const stats = statSync(argument, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.isDirectory()) throw new Error(`${argument} is a folder. Give the root document inside it.`);
  // A pipe, as from the shell's <(command), has no folder.
  const file = stats.isFile() ? realpathSync(argument) : resolve(argument);
  const folder = boundaryOf(file);
  const root = relative(folder, file).split(sep).join("/");

  function read(path: string): Uint8Array | undefined {
    if (path !== root && !existsSync(join(folder, path))) return undefined;
    const real = path === root ? file : realpathSync(join(folder, path));
    const target = statSync(real);
    if (path !== root && !(isInside(folder, real) && target.isFile())) return undefined;
    if (target.size > MAX_BYTES) throw tooLarge(path);
    return readFileSync(real);
  }

  return { root, read };
}

/** The file's git repository, as for a side that is read from git; else the working directory; else its own folder. */
export function boundaryOf(file: string): string {
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
  }
  const workingDirectory = realpathSync(process.cwd());
  return isInside(workingDirectory, file) ? workingDirectory : dirname(file);
}
