import { and, desc, eq, isNotNull, lt, lte, ne, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import { mapPage, type Page, type Paging } from "../../base/page.js";
import { counted, someOf } from "../../base/text.js";
import type { FileEntry } from "../../comparison/file-index.js";
import { fileVersions, revisions } from "../../db/schema/index.js";
import { inBatches, isAnyOf } from "../../db/statement.js";
import { recordEvent } from "../core/record-event.js";
import { lighten, queryPage, withoutNulls } from "../core/rows.js";
import type { Reader, Writer } from "../core/tenant.js";
import { workspacePath } from "../core/workspace-path.js";
import { dropUnusedContents } from "./contents.js";
import { currentFiles, latestRevision, standingAt } from "./files.js";

export interface Committed {
  /** The workspace's latest revision, which is a new one unless `changed` is empty. */
  revision: number;
  changed: string[];
}

export interface Revision {
  revision: number;
  author: string;
  ticketId?: string;
  paths: string[];
  /** Those of the paths that it deleted. */
  deleted: string[];
  revertedTo?: number;
  createdAt: string;
}

export interface RevisionSource {
  author: string;
  /** Set where it puts files back as they were at that revision. */
  revertedTo?: number;
}

export async function commitRevision(
  tx: Writer,
  files: readonly FileEntry[],
  { author, ticketId, revertedTo }: RevisionSource & { ticketId?: string },
): Promise<Committed> {
  const { projectId } = tx;
  const standing = await currentFiles(
    tx,
    files.map(({ path }) => path),
  );
  const hashes = new Map(standing.map(({ path, hash }) => [path, hash]));
  const changes = files.filter(({ path, hash }) => hash !== (hashes.get(path) ?? null));
  const latest = await latestRevision(tx);
  const changed = changes.map(({ path }) => path);
  if (changes.length === 0) return { revision: latest, changed };

  const revision = latest + 1;
  const deleted = changes.filter(({ hash }) => hash === null).map(({ path }) => path);
  await tx.db.insert(revisions).values({ projectId, revision, author, ticketId, paths: changed, deleted, revertedTo });
  await tx.db
    .update(fileVersions)
    .set({ replacedIn: revision })
    .where(and(standingAt(tx), isAnyOf(fileVersions.path, changed)));
  const rows = changes.map(({ path, hash, refs, kind }) => ({
    projectId,
    path,
    hash,
    refs,
    kind,
    revision,
    author,
    ticketId,
  }));
  for (const batch of inBatches(rows)) await tx.db.insert(fileVersions).values(batch);
  requireRoomForFiles(await tx.db.$count(fileVersions, and(standingAt(tx), isNotNull(fileVersions.hash))));
  recordEvent(tx, "workspace.revised", { id: ticketId }, `Made revision ${revision}: ${someOf(changed, 5)}`, {
    revision,
  });
  return { revision, changed };
}

/** Returns how many of the files that changed. */
export async function markBehind(tx: Writer, paths: string[], behind: boolean): Promise<number> {
  const marked = await tx.db
    .update(fileVersions)
    .set({ behind })
    .where(and(standingAt(tx), isAnyOf(fileVersions.path, paths), ne(fileVersions.behind, behind)))
    .returning({ path: fileVersions.path });
  return marked.length;
}

export function requireRoomForFiles(count: number): void {
  const limit = LIMITS.workspaceFiles;
  if (count <= limit) return;
  throw new Refusal("limit_exceeded", `A workspace holds at most ${limit} files. Delete some, or bundle them.`, {
    limit,
  });
}

/** Newest first. */
export async function history(tx: Reader, request: Paging & { path?: string }): Promise<Page<Revision>> {
  const { projectId, revision, author, ticketId, paths, deleted, revertedTo, createdAt } = revisions;
  const touchesPath = request.path === undefined ? undefined : sql`${workspacePath(request.path)} = any(${paths})`;
  const where = and(eq(projectId, tx.projectId), touchesPath);
  const query = tx.db
    .select({ revision, author, ticketId, paths, deleted, revertedTo, createdAt })
    .from(revisions)
    .where(where)
    .orderBy(desc(revision));
  const source = { table: revisions, where, order: [desc(revision)], weight: revisions.bytes };
  return mapPage(await queryPage(tx, { ...source, query }, await lighten(tx, source, request)), withoutNulls);
}

/** Forgets all but the latest `keep` revisions. Those keep every file that they had. */
export async function prune(
  tx: Writer,
  keep: number,
): Promise<{ pruned: number; freedBytes: number; message: string }> {
  const oldestKept = (await latestRevision(tx)) - keep + 1;
  const gone = await tx.db
    .delete(revisions)
    .where(and(eq(revisions.projectId, tx.projectId), lt(revisions.revision, oldestKept)))
    .returning({ revision: revisions.revision });
  await tx.db
    .delete(fileVersions)
    .where(and(eq(fileVersions.projectId, tx.projectId), lte(fileVersions.replacedIn, oldestKept)));
  const freedBytes = await dropUnusedContents(tx);
  const message = `Pruned ${counted(gone.length, "revision")}`;
  if (gone.length > 0 || freedBytes > 0) recordEvent(tx, "workspace.pruned", {}, message, { revisions: gone.length });
  return { pruned: gone.length, freedBytes, message };
}
