import { and, eq, sql, sum } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { LIMITS, MIB } from "../../base/limits.js";
import type { InspectedFile, PackedSide } from "../../comparison/worker/tasks.js";
import { contents } from "../../db/schema/index.js";
import { inBatches, isAnyOf } from "../../db/statement.js";
import type { Reader, Tenant, Writer } from "../core/tenant.js";
import type { Manifest } from "./files.js";

export async function storeContents(tx: Writer, files: readonly InspectedFile[]): Promise<void> {
  let added = 0;
  for (const batch of inBatches(files)) {
    const rows = batch.map(({ hash, size, gzip }) => ({
      projectId: tx.projectId,
      hash,
      size,
      gzip: Buffer.from(gzip),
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

export async function gzipsByHash(tx: Reader, hashes: readonly string[]): Promise<(hash: string) => Uint8Array> {
  const rows = await tx.db
    .select({ hash: contents.hash, gzip: contents.gzip })
    .from(contents)
    .where(and(eq(contents.projectId, tx.projectId), isAnyOf(contents.hash, hashes)));
  const found = new Map(rows.map(({ hash, gzip }) => [hash, gzip]));
  return (hash) => {
    const gzip = found.get(hash);
    if (gzip) return gzip;
    throw new Refusal("conflict", "A file was pruned or replaced while it was being read. Make the same call again.");
  };
}

/** Reads a manifest's files for a worker. `fresh` holds those of an upload that is not stored yet. */
export async function pack(
  tenant: Tenant,
  { root, hashes }: Manifest,
  fresh: readonly InspectedFile[] = [],
): Promise<PackedSide> {
  const uploaded = new Map(fresh.map(({ hash, gzip }) => [hash, gzip]));
  const wanted = hashes.map(([, hash]) => hash).filter((hash) => !uploaded.has(hash));
  const stored = await tenant.read((tx) => gzipsByHash(tx, wanted));
  return { root, files: new Map(hashes.map(([path, hash]) => [path, uploaded.get(hash) ?? stored(hash)])) };
}
