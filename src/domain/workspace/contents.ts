import { buffer } from "node:stream/consumers";
import { and, eq, sql, sum } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { LIMITS, MIB } from "../../base/limits.js";
import { byWeight, unique } from "../../base/lists.js";
import type { FileIndex } from "../../comparison/file-index.js";
import type { Contents } from "../../comparison/worker/snapshot.js";
import type { InspectedFile } from "../../comparison/worker/tasks.js";
import { contents } from "../../db/schema/index.js";
import { inBatches, isAnyOf } from "../../db/statement.js";
import type { Reader, Tenant, Writer } from "../core/tenant.js";
import { prunedMeanwhile, readSlice, slicesOf } from "./slices.js";

const BATCH_BYTES = MIB;

export async function storeContents(tx: Writer, files: readonly InspectedFile[]): Promise<void> {
  let added = 0;
  for (const batch of byWeight(files, BATCH_BYTES, ({ gzip }) => gzip.length).flatMap((heavy) => inBatches(heavy))) {
    const rows = batch.map(({ hash, size, gzip }) => ({
      projectId: tx.projectId,
      hash,
      size,
      gzip,
    }));
    added += (await tx.db.insert(contents).values(rows).onConflictDoNothing().returning({ hash: contents.hash }))
      .length;
  }
  if (added === 0) return;
  const [used] = await tx.db
    .select({ bytes: sum(contents.size).mapWith(Number) })
    .from(contents)
    .where(eq(contents.projectId, tx.projectId));
  if ((used?.bytes ?? 0) <= LIMITS.workspaceBytes) return;
  throw new Refusal(
    "limit_exceeded",
    `A workspace holds at most ${LIMITS.workspaceBytes / MIB / 1024} GiB with its history. ` +
      'An admin can free room with workspace({operation: "prune", keep}).',
    { limit: LIMITS.workspaceBytes },
  );
}

/** Frees what no revision and no proposal holds any more. Returns how many bytes that was. */
export async function dropUnusedContents(tx: Writer, among?: readonly string[]): Promise<number> {
  const unusedBy = (table: "file_versions" | "proposed_files") =>
    sql.raw(`not exists (select from ${table} t where t.hash = contents.hash and t.project_id = contents.project_id)`);
  const dropped = await tx.db
    .delete(contents)
    .where(
      and(
        eq(contents.projectId, tx.projectId),
        among && isAnyOf(contents.hash, among),
        unusedBy("file_versions"),
        unusedBy("proposed_files"),
      ),
    )
    .returning({ size: contents.size });
  return dropped.reduce((bytes, { size }) => bytes + size, 0);
}

async function gzipsOf(
  tx: Reader,
  batch: { hash: string; bytes: number }[],
): Promise<{ hash: string; gzip: Uint8Array }[]> {
  const [first] = batch;
  if (first && first.bytes > BATCH_BYTES) {
    return [{ hash: first.hash, gzip: await buffer(slicesOf((from) => readSlice(tx, first.hash, from))) }];
  }
  const hashes = batch.map(({ hash }) => hash);
  return tx.db
    .select({ hash: contents.hash, gzip: contents.gzip })
    .from(contents)
    .where(and(eq(contents.projectId, tx.projectId), isAnyOf(contents.hash, hashes)));
}

/** Reads these files for a worker, a few at a time. `fresh` holds those of an upload that is not stored yet. */
export function contentsOf(
  tenant: Tenant,
  indexes: FileIndex[],
  fresh: readonly InspectedFile[] = [],
): Promise<Contents> {
  const found = new Map(fresh.map(({ hash, gzip }) => [hash, gzip]));
  const hashes = indexes.flatMap((index) => [...index.values()].flatMap(({ hash }) => hash ?? []));
  const wanted = unique(hashes).filter((hash) => !found.has(hash));
  return tenant.read(async (tx) => {
    const sizes = await tx.db
      .select({ hash: contents.hash, bytes: sql<number>`octet_length(${contents.gzip})` })
      .from(contents)
      .where(and(eq(contents.projectId, tx.projectId), isAnyOf(contents.hash, wanted)));
    if (sizes.length < wanted.length) throw prunedMeanwhile();
    const limit = LIMITS.comparisonBytes;
    if (sizes.reduce((sum, { bytes }) => sum + bytes, 0) > limit) {
      const message = `One comparison reads at most ${limit / MIB} MiB of compressed files. Change fewer documents at once.`;
      throw new Refusal("limit_exceeded", message, { limit });
    }
    for (const batch of byWeight(sizes, BATCH_BYTES, ({ bytes }) => bytes)) {
      for (const { hash, gzip } of await gzipsOf(tx, batch)) found.set(hash, gzip);
    }
    return found;
  });
}
