import { and, desc, eq, gt, isNull, lte, or, type SQL } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { quoted } from "../../base/text.js";
import { fileVersions, proposedFiles, revisions } from "../../db/schema/index.js";
import { isAnyOf } from "../../db/statement.js";
import type { Reader } from "../core/tenant.js";

/** A path's content, by hash. A null hash is a deletion. */
export interface FileEntry {
  path: string;
  hash: string | null;
  refs: string[];
}

export type FileVersion = typeof fileVersions.$inferSelect;
export type FileIndex = ReadonlyMap<string, FileEntry>;

/** A document with every file that it reaches: the hash of each, by path. */
export interface Manifest {
  root: string;
  hashes: [path: string, hash: string][];
}

export async function latestRevision(tx: Reader): Promise<number> {
  const [latest] = await tx.db
    .select({ revision: revisions.revision })
    .from(revisions)
    .where(eq(revisions.projectId, tx.projectId))
    .orderBy(desc(revisions.revision))
    .limit(1);
  return latest?.revision ?? 0;
}

export async function requireRevision(tx: Reader, revision: number | undefined): Promise<void> {
  if (revision === undefined) return;
  if (await tx.db.$count(revisions, and(eq(revisions.projectId, tx.projectId), eq(revisions.revision, revision))))
    return;
  throw new Refusal(
    "not_found",
    `The workspace has no revision ${revision}: its latest is ${await latestRevision(tx)}, and old ones may have been ` +
      'pruned. See workspace({operation: "history"}).',
  );
}

export function noSuchFile(path: string, revision?: number): Refusal {
  return new Refusal(
    "not_found",
    `The workspace has no file ${quoted(path)}${revision === undefined ? "" : ` at revision ${revision}`}. The server ` +
      'cannot read your disk: upload it with workspace({operation: "put", path, content}), or see what is there with ' +
      'workspace({operation: "list"}).',
  );
}

/** The versions that stood at a revision, or stand now. */
export function standingAt(tx: Reader, revision?: number): SQL | undefined {
  const isCurrent = isNull(fileVersions.replacedIn);
  const stood =
    revision === undefined
      ? isCurrent
      : and(lte(fileVersions.revision, revision), or(isCurrent, gt(fileVersions.replacedIn, revision)));
  return and(eq(fileVersions.projectId, tx.projectId), stood);
}

export async function currentFiles(tx: Reader, paths: readonly string[], revision?: number): Promise<FileVersion[]> {
  if (paths.length === 0) return [];
  return tx.db
    .select()
    .from(fileVersions)
    .where(and(standingAt(tx, revision), isAnyOf(fileVersions.path, paths)));
}

export function proposedBy(tx: Reader, ticketId: string): Promise<(typeof proposedFiles.$inferSelect)[]> {
  return tx.db
    .select()
    .from(proposedFiles)
    .where(and(eq(proposedFiles.projectId, tx.projectId), eq(proposedFiles.ticketId, ticketId)))
    .orderBy(proposedFiles.path);
}

/** Every stored file that these paths reach through `$ref`s. */
export async function indexFrom(tx: Reader, paths: readonly string[], revision?: number): Promise<FileIndex> {
  const index = new Map<string, FileEntry>();
  const asked = new Set(paths);
  for (let wanted = [...asked]; wanted.length > 0; ) {
    const found = await currentFiles(tx, wanted, revision);
    for (const file of found) index.set(file.path, file);
    wanted = [...new Set(found.flatMap(({ refs }) => refs))].filter((path) => !asked.has(path));
    for (const path of wanted) asked.add(path);
  }
  return index;
}

export function overlay(index: FileIndex, changes: readonly FileEntry[]): FileIndex {
  return new Map([...index, ...changes.map((change) => [change.path, change] as const)]);
}

/** The root and the paths that it reaches, whether or not they exist. */
export function reachedFrom(index: FileIndex, root: string): Set<string> {
  const reached = new Set([root]);
  for (const path of reached) for (const ref of index.get(path)?.refs ?? []) reached.add(ref);
  return reached;
}

export function manifestOf(index: FileIndex, root: string): Manifest | undefined {
  if (!index.get(root)?.hash) return undefined;
  const hashes = [...reachedFrom(index, root)].flatMap((path): Manifest["hashes"] => {
    const hash = index.get(path)?.hash;
    return hash ? [[path, hash]] : [];
  });
  return { root, hashes };
}
