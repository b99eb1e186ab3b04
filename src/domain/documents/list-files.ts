import { and, asc, eq, isNotNull, sql } from "drizzle-orm";
import type { Page, Paging } from "../../base/page.js";
import { contents, fileVersions } from "../../db/schema/index.js";
import { guardedPaths } from "../contracts/guards.js";
import { queryPage } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import { latestRevision, requireRevision, standingAt } from "../workspace/files.js";

export interface FileInfo {
  path: string;
  /** The revision that last changed it. */
  revision: number;
  size: number;
  author: string;
  updatedAt: string;
  guarded: boolean;
}

export async function listFiles(
  tx: Reader,
  request: Paging & { revision?: number },
): Promise<Page<FileInfo> & { revision: number }> {
  await requireRevision(tx, request.revision);
  const where = and(standingAt(tx, request.revision), isNotNull(fileVersions.hash));
  const { path, revision, author, createdAt } = fileVersions;
  const query = tx.db
    .select({ path, revision, size: contents.size, author, updatedAt: createdAt })
    .from(fileVersions)
    .innerJoin(contents, and(eq(contents.projectId, fileVersions.projectId), eq(contents.hash, fileVersions.hash)))
    .where(where)
    .orderBy(asc(sql`${path} collate "C"`));
  const page = await queryPage(tx, { table: fileVersions, where, query }, request);
  const guarded = await guardedPaths(tx);
  return {
    revision: request.revision ?? (await latestRevision(tx)),
    ...page,
    items: page.items.map((file) => ({ ...file, guarded: guarded.has(file.path) })),
  };
}
