import { and, desc, eq, gt, isNull, lte, min, or, type SQL, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { unique } from "../../base/lists.js";
import { quoted } from "../../base/text.js";
import type { FileEntry, FileIndex } from "../../comparison/file-index.js";
import { deletionOf } from "../../comparison/file-index.js";
import { fileVersions, revisions } from "../../db/schema/index.js";
import { isAnyOf, textArray } from "../../db/statement.js";
import type { Reader } from "../core/tenant.js";

export type FileVersion = typeof fileVersions.$inferSelect;

export async function latestRevision(tx: Reader): Promise<number> {
  const [latest] = await tx.db
    .select({ revision: revisions.revision })
    .from(revisions)
    .where(eq(revisions.projectId, tx.projectId))
    .orderBy(desc(revisions.revision))
    .limit(1);
  return latest?.revision ?? 0;
}

/** Earlier ones have been pruned. */
export async function oldestRevision(tx: Reader): Promise<number> {
  const [oldest] = await tx.db
    .select({ revision: min(revisions.revision) })
    .from(revisions)
    .where(eq(revisions.projectId, tx.projectId));
  return oldest?.revision ?? 0;
}

/** Revision 0 is the empty workspace. */
export async function requireRevision(tx: Reader, revision: number | undefined): Promise<void> {
  if (revision === undefined || revision === 0) return;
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

/** Every stored file that these paths reach through `$ref`s. */
export async function indexFrom(
  tx: Reader,
  paths: readonly string[],
  revision?: number,
): Promise<Map<string, FileVersion>> {
  const index = new Map<string, FileVersion>();
  const asked = new Set(paths);
  for (let wanted = [...asked]; wanted.length > 0; ) {
    const found = await currentFiles(tx, wanted, revision);
    for (const file of found) index.set(file.path, file);
    wanted = unique(found.flatMap(({ refs }) => refs)).filter((path) => !asked.has(path));
    for (const path of wanted) asked.add(path);
  }
  return index;
}

/** These paths, stored or not, and every stored file that reaches one of them through `$ref`s. */
export async function referrersOf(tx: Reader, paths: readonly string[], revision?: number): Promise<FileIndex> {
  const index = new Map<string, FileEntry>(paths.map((path) => [path, deletionOf(path)]));
  for (const file of await currentFiles(tx, paths, revision)) index.set(file.path, file);
  for (let wanted = paths; wanted.length > 0; ) {
    const namesOne = sql`exists (select from unnest(${fileVersions.refs}) ref where ref = any(${textArray(wanted)}))`;
    const found = await tx.db
      .select({ path: fileVersions.path })
      .from(fileVersions)
      .where(and(standingAt(tx, revision), namesOne));
    wanted = found.map(({ path }) => path).filter((path) => !index.has(path));
    for (const file of await currentFiles(tx, wanted, revision)) index.set(file.path, file);
  }
  return index;
}

/** The paths that a revision changed after the earlier of these two, up to the later. */
export async function changedBetween(tx: Reader, one: number, other: number): Promise<string[]> {
  const { projectId, path, revision } = fileVersions;
  const rows = await tx.db
    .selectDistinct({ path })
    .from(fileVersions)
    .where(and(eq(projectId, tx.projectId), gt(revision, Math.min(one, other)), lte(revision, Math.max(one, other))))
    .orderBy(path);
  return rows.map((row) => row.path);
}
