import { isAbsolute, relative, sep } from "node:path";

/** Whether a path is a folder or stands under it, by its spelling. Resolve symbolic links first where they matter. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}
