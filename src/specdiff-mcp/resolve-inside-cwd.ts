import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { isInside } from "../base/paths.js";
import { outsideWorkingDirectory } from "../comparison/refusals.js";

/** Whether a path that is spelled inside the folder is led out of it by a symbolic link. */
export function leadsOutside(folder: string, path: string): boolean {
  return existsSync(path) && !isInside(realpathSync(folder), realpathSync(path));
}

/** The absolute form of `filePath`. Throws if it leaves `cwd`, by its spelling or through a symbolic link. */
export function resolveInsideCwd(cwd: string, filePath: string): string {
  const folder = resolve(cwd);
  const path = resolve(cwd, filePath);
  if (isInside(folder, path) && !leadsOutside(folder, path)) return path;
  throw outsideWorkingDirectory(filePath, `(${folder}). Give a path inside it, or the document's text.`);
}
