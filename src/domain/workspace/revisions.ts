import { and, desc, eq, isNotNull, lt, lte, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import { mapPage, type Page, type Paging } from "../../base/page.js";
import { counted, someOf } from "../../base/text.js";
import { fileVersions, revisions } from "../../db/schema/index.js";
import { inBatches, isAnyOf } from "../../db/statement.js";
import { queryPage, withoutNulls } from "../core/rows.js";
import type { Reader, Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";
import { dropUnusedContents } from "./contents.js";
import { currentFiles, type FileEntry, latestRevision, standingAt } from "./files.js";
import { workspacePath } from "./path.js";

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
  createdAt: string;
}

export async function commitRevision(
  tx: Writer,
  files: readonly FileEntry[],
  { author, ticketId }: { author: string; ticketId?: string },
): Promise<Committed> {
  const { projectId } = tx;
  const standing = await currentFiles(
    tx,
    files.map(({ path }) => path),
  );
  const hashes = new Map(standing.map(({ path, hash }) => [path, hash]));
  const changes = files.filter(({ path, hash }) => hash !== (hashes.get(path) ?? null));
  const [latest, changed] = [await latestRevision(tx), changes.map(({ path }) => path)];
  if (changes.length === 0) return { revision: latest, changed };

  const revision = latest + 1;
  await tx.db.insert(revisions).values({ projectId, revision, author, ticketId, paths: changed });
  await tx.db
    .update(fileVersions)
    .set({ replacedIn: revision })
    .where(and(standingAt(tx), isAnyOf(fileVersions.path, changed)));
  const rows = changes.map(({ path, hash, refs }) => ({ projectId, path, hash, refs, revision, author, ticketId }));
  for (const batch of inBatches(rows)) await tx.db.insert(fileVersions).values(batch);
  requireRoomForFiles(await tx.db.$count(fileVersions, and(standingAt(tx), isNotNull(fileVersions.hash))));
  await recordEvent(tx, "workspace.revised", { id: ticketId }, `Made revision ${revision}: ${someOf(changed, 5)}`);
  return { revision, changed };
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
  const { projectId, revision, author, ticketId, paths, createdAt } = revisions;
  const touchesPath = request.path === undefined ? undefined : sql`${workspacePath(request.path)} = any(${paths})`;
  const where = and(eq(projectId, tx.projectId), touchesPath);
  const query = tx.db
    .select({ revision, author, ticketId, paths, createdAt })
    .from(revisions)
    .where(where)
    .orderBy(desc(revision));
  return mapPage(await queryPage(tx, { table: revisions, where, query }, request), withoutNulls);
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
  if (gone.length > 0 || freedBytes > 0) await recordEvent(tx, "workspace.pruned", {}, message);
  return { pruned: gone.length, freedBytes, message };
}
