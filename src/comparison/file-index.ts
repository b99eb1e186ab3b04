// Files by path and hash, and the `$ref`s between them. Nothing here reads a file's content.
import { groupBy } from "../base/lists.js";

/** A path's content, by hash. A null hash is a deletion. */
export interface FileEntry {
  path: string;
  hash: string | null;
  refs: string[];
  /** See `kindOfFile`. Null where it is not known. */
  kind: string | null;
}

export type FileIndex = ReadonlyMap<string, FileEntry>;

/** A document with every file that it reaches: the hash of each, by path. */
export interface Manifest {
  root: string;
  hashes: [path: string, hash: string][];
}

export function deletionOf(path: string): FileEntry {
  return { path, hash: null, refs: [], kind: null };
}

export function overlay(index: FileIndex, changes: readonly FileEntry[]): FileIndex {
  return new Map([
    ...index,
    ...changes.map(({ path, hash, refs, kind }) => [path, { path, hash, refs, kind }] as const),
  ]);
}

/** These paths and those that they reach, whether or not they exist. */
export function reachedFrom(index: FileIndex, roots: Iterable<string>): Set<string> {
  const reached = new Set(roots);
  for (const path of reached) for (const ref of index.get(path)?.refs ?? []) reached.add(ref);
  return reached;
}

/** These paths and those that reach them. */
export function reaching(index: FileIndex, paths: Iterable<string>): Set<string> {
  const edges = [...index.values()].flatMap(({ path, refs }) => refs.map((ref) => ({ path, ref })));
  const referrers = groupBy(edges, ({ ref }) => ref);
  const found = new Set(paths);
  for (const path of found) for (const referrer of referrers.get(path) ?? []) found.add(referrer.path);
  return found;
}

export function manifestOf(index: FileIndex, root: string): Manifest | undefined {
  if (!index.get(root)?.hash) return undefined;
  const hashes = [...reachedFrom(index, [root])].flatMap((path): Manifest["hashes"] => {
    const hash = index.get(path)?.hash;
    return hash ? [[path, hash]] : [];
  });
  return { root, hashes };
}
