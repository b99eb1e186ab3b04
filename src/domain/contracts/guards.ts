import { and, eq } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { unique } from "../../base/lists.js";
import { quoted, someOf } from "../../base/text.js";
import { guardedDocuments } from "../../db/schema/index.js";
import { inBatches } from "../../db/statement.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { workspacePath } from "../core/workspace-path.js";
import { guardedAmong } from "./guarded-paths.js";
import { invalidateVerdicts } from "./verdict-cache.js";

/** A guard outlives the ticket that set it, so planning a contract away does not lift it. */
export async function guardDocuments(tx: Writer, contracts: readonly { path: string }[]): Promise<void> {
  const rows = unique(contracts.map(({ path }) => path)).map((path) => ({ projectId: tx.projectId, path }));
  let added = 0;
  for (const batch of inBatches(rows)) {
    added += (await tx.db.insert(guardedDocuments).values(batch).onConflictDoNothing().returning()).length;
  }
  if (added > 0) await invalidateVerdicts(tx);
}

/** For a document that a repository lists, which no ticket need have named. */
export async function guard(tx: Writer, typed: string): Promise<{ path: string; message: string }> {
  const path = workspacePath(typed);
  if ((await guardedAmong(tx, [path])).length === 0) {
    await guardDocuments(tx, [{ path }]);
    recordEvent(tx, "workspace.guarded", {}, `Put a guard on ${path}`, { path });
  }
  return { path, message: `${path} is guarded.` };
}

export async function unguard(tx: Writer, typed: string): Promise<{ path: string; message: string }> {
  const path = workspacePath(typed);
  const lifted = await tx.db
    .delete(guardedDocuments)
    .where(and(eq(guardedDocuments.projectId, tx.projectId), eq(guardedDocuments.path, path)))
    .returning();
  if (lifted.length === 0) {
    const others = someOf(await guardedAmong(tx)) || "none";
    throw new Refusal(
      "not_found",
      `No ticket has named ${quoted(path)}, so it has no guard of its own. These have: ${others}.`,
    );
  }
  await invalidateVerdicts(tx);
  recordEvent(tx, "workspace.unguarded", {}, `Lifted the guard on ${path}`, { path });
  return { path, message: `${path} is no longer guarded, until a ticket names it again.` };
}
