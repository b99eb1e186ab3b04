import { and, asc, eq, isNotNull, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { unique } from "../../base/lists.js";
import type { Page, Paging } from "../../base/page.js";
import { contents, fileVersions } from "../../db/schema/index.js";
import { queryPage } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import { latestRevision, requireRevision, standingAt } from "../workspace/files.js";
import type { FileRole } from "./file-roles.js";
import { rolesIn, surroundingsOf } from "./file-roles.js";
import { absentAmong, asMissing } from "./missing-files.js";

export interface FileInfo extends FileRole {
  /** The revision that last changed it. */
  revision: number;
  size: number;
  author: string;
  updatedAt: string;
  /** The repository has a newer version, which the next `specyard sync` brings. */
  behind?: true;
  /** The first few files that it references and the workspace lacks. */
  missingReferences?: string[];
}

export async function listFiles(
  tx: Reader,
  request: Paging & { revision?: number },
): Promise<Page<FileInfo> & { revision: number }> {
  await requireRevision(tx, request.revision);
  const where = and(standingAt(tx, request.revision), isNotNull(fileVersions.hash));
  const { path, revision, author, createdAt, behind } = fileVersions;
  const query = tx.db
    .select({ path, revision, size: contents.size, author, updatedAt: createdAt, behind })
    .from(fileVersions)
    .innerJoin(contents, and(eq(contents.projectId, fileVersions.projectId), eq(contents.hash, fileVersions.hash)))
    .where(where)
    .orderBy(asc(sql`${path} collate "C"`));
  const page = await queryPage(tx, { table: fileVersions, where, query }, request);
  const paths = page.items.map((file) => file.path);
  const surroundings = await surroundingsOf(tx, paths, request);
  const roles = rolesIn(surroundings, paths);
  const refsOf = (path: string): string[] => surroundings.index.get(path)?.refs ?? [];
  const absent = new Set(await absentAmong(tx, unique(paths.flatMap(refsOf)), { revision: request.revision }));
  const items = page.items.map((file, index) => ({
    ...file,
    behind: file.behind || undefined,
    ...present(roles[index]),
    ...asMissing(refsOf(file.path).filter((ref) => absent.has(ref))),
  }));
  return { revision: request.revision ?? (await latestRevision(tx)), ...page, items };
}
