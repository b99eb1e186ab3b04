import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { and, eq, type SQL, sql } from "drizzle-orm";
import { getTableConfig } from "drizzle-orm/pg-core";
import { z } from "zod";
import { VERSION } from "../../base/version.js";
import { contents, projects } from "../../db/schema/index.js";
import { textArray } from "../../db/statement.js";
import { notFound } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import { readSlice, slicesOf } from "../workspace/slices.js";
import { BATCH_BYTES, type End, FORMAT, FORMAT_VERSION, type Header } from "./format.js";
import { EXPORTED, type ExportedTable, type Row } from "./tables.js";

const fetched = z.object({ rows: z.array(z.object({ address: z.string(), bytes: z.number() })) });
/** Null for a large file, which is read in slices. */
const SMALL_GZIP = sql`case when octet_length(${contents.gzip}) <= ${BATCH_BYTES} then ${contents.gzip} end`;

/** Writes one snapshot to a file, so that the transaction lasts as long as the disk needs and never waits for a client. */
export async function exportProject(tx: Reader, file: string): Promise<void> {
  // A large project takes longer than a tenant's call may.
  await tx.db.execute("set local statement_timeout = 0");
  await writeFile(file, chunksOf(tx));
}

async function* chunksOf(tx: Reader): AsyncGenerator<string> {
  const hash = createHash("sha256");
  function hashed(text: string): string {
    hash.update(text);
    return text;
  }
  const lines = (records: object[]): string => hashed(records.map((record) => `${JSON.stringify(record)}\n`).join(""));

  yield lines([await headerOf(tx)]);
  let rows = 0;
  for (const source of EXPORTED) {
    for await (const batch of batchesOf(tx, source)) {
      rows += batch.length;
      if (source.table !== contents) yield lines(batch.map((row) => ({ table: source.name, row })));
      else for (const row of batch) for await (const piece of lineOfContent(tx, source.name, row)) yield hashed(piece);
    }
  }
  yield `${JSON.stringify({ end: true, rows, sha256: hash.digest("hex") } satisfies End)}\n`;
}

async function headerOf({ db, projectId }: Reader): Promise<Header> {
  const [project] = await db.select().from(projects).where(eq(projects.id, projectId));
  if (!project) throw notFound("project", projectId);
  return { format: FORMAT, version: FORMAT_VERSION, specyard: VERSION, exportedAt: new Date().toISOString(), project };
}

/** A row may be a few bytes or tens of megabytes, so a cursor gives sizes and addresses, and rows are read by weight. */
async function* batchesOf({ db, projectId }: Reader, source: ExportedTable): AsyncGenerator<Row[]> {
  const { table } = source;
  const [columns, bytes] =
    table === contents
      ? [{ ...source.columns, gzip: SMALL_GZIP }, sql`octet_length(${contents.gzip})`]
      : [source.columns, sql`octet_length(${table}::text)`];
  const where = and(eq(table.projectId, projectId), source.where);
  const order = orderOf(source);
  const read = (addresses: string[]): Promise<Row[]> =>
    db
      .select(columns)
      .from(table)
      .where(sql`ctid = any(${textArray(addresses)}::tid[])`)
      .orderBy(order);

  await db.execute(sql`
    declare exported no scroll cursor for
    select ctid::text as address, ${bytes} as bytes from ${table} where ${where} order by ${order}`);
  for (;;) {
    const { rows } = fetched.parse(await db.execute("fetch 1000 from exported"));
    if (rows.length === 0) break;
    let [addresses, weight]: [string[], number] = [[], 0];
    for (const [index, { address, bytes }] of rows.entries()) {
      addresses.push(address);
      weight += bytes;
      if (weight < BATCH_BYTES && index < rows.length - 1) continue;
      yield await read(addresses);
      addresses = [];
      weight = 0;
    }
  }
  await db.execute("close exported");
}

/** By primary key and in no locale, so that the same data gives the same lines on every database. */
function orderOf({ table }: ExportedTable): SQL {
  const key = getTableConfig(table).primaryKeys.flatMap(({ columns }) => columns);
  const terms = key.map((column) => (column.dataType === "string" ? sql`${column} collate "C"` : column));
  return sql.join(terms, sql`, `);
}

/** In pieces, since a file's line may be tens of megabytes long. */
async function* lineOfContent(tx: Reader, table: string, row: Row): AsyncGenerator<string> {
  const [opening, closing] = JSON.stringify({ table, row: { ...row, gzip: "*" } }).split("*");
  if (Buffer.isBuffer(row.gzip)) return yield `${opening}${row.gzip.toString("base64")}${closing}\n`;
  yield `${opening}`;
  for await (const slice of slicesOf((from) => readSlice(tx, String(row.hash), from))) yield slice.toString("base64");
  yield `${closing}\n`;
}
