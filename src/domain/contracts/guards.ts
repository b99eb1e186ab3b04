import { and, eq } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { quoted, someOf } from "../../base/text.js";
import { guardedDocuments } from "../../db/schema/index.js";
import { inBatches } from "../../db/statement.js";
import type { Reader, Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";
import { indexFrom } from "../workspace/files.js";
import { workspacePath } from "../workspace/path.js";

/** A guard outlives the ticket that set it, so planning a contract away does not lift it. */
export async function guardDocuments(tx: Writer, contracts: readonly { path: string }[]): Promise<void> {
  const rows = [...new Set(contracts.map(({ path }) => path))].map((path) => ({ projectId: tx.projectId, path }));
  for (const batch of inBatches(rows)) await tx.db.insert(guardedDocuments).values(batch).onConflictDoNothing();
}

export async function guardedRoots(tx: Reader): Promise<string[]> {
  const rows = await tx.db
    .select({ path: guardedDocuments.path })
    .from(guardedDocuments)
    .where(eq(guardedDocuments.projectId, tx.projectId))
    .orderBy(guardedDocuments.path);
  return rows.map(({ path }) => path);
}

/** The guarded documents with the files that they reference. */
export async function guardedPaths(tx: Reader): Promise<Set<string>> {
  return new Set((await indexFrom(tx, await guardedRoots(tx))).keys());
}

export async function unguard(tx: Writer, typed: string): Promise<{ path: string; message: string }> {
  const path = workspacePath(typed);
  const roots = await guardedRoots(tx);
  if (!roots.includes(path)) {
    throw new Refusal(
      "not_found",
      `No ticket has named ${quoted(path)}, so it has no guard of its own. These have: ${someOf(roots) || "none"}.`,
    );
  }
  await tx.db
    .delete(guardedDocuments)
    .where(and(eq(guardedDocuments.projectId, tx.projectId), eq(guardedDocuments.path, path)));
  await recordEvent(tx, "workspace.unguarded", {}, `Lifted the guard on ${path}`);
  return { path, message: `${path} is no longer guarded, until a ticket names it again.` };
}
