import { and, eq } from "drizzle-orm";
import { guardedDocuments } from "../../db/schema/index.js";
import { isAnyOf } from "../../db/statement.js";
import type { Reader } from "../core/tenant.js";

/** The documents that a ticket has named: those among `paths`, or all. */
export async function guardedAmong(tx: Reader, paths?: readonly string[]): Promise<string[]> {
  const rows = await tx.db
    .select({ path: guardedDocuments.path })
    .from(guardedDocuments)
    .where(and(eq(guardedDocuments.projectId, tx.projectId), paths && isAnyOf(guardedDocuments.path, paths)))
    .orderBy(guardedDocuments.path);
  return rows.map(({ path }) => path);
}
