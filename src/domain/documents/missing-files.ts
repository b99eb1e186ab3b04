import type { FileEntry } from "../../comparison/file-index.js";
import type { Reader } from "../core/tenant.js";
import { currentFiles } from "../workspace/files.js";

const MISSING_SHOWN = 20;

/** Those of these paths that hold no file. `proposed` stands in for the stored files at the same paths. */
export async function absentAmong(
  tx: Reader,
  paths: string[],
  { revision, proposed = [] }: { revision?: number; proposed?: FileEntry[] } = {},
): Promise<string[]> {
  const files = [...(await currentFiles(tx, paths, revision)), ...proposed];
  const hashes = new Map(files.map(({ path, hash }) => [path, hash]));
  return paths.filter((path) => !hashes.get(path));
}

export function asMissing(paths: string[]): { missingReferences?: string[] } {
  return paths.length > 0 ? { missingReferences: paths.slice(0, MISSING_SHOWN) } : {};
}
