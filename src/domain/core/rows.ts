import type { SQL } from "drizzle-orm";
import { sql } from "drizzle-orm";
import type { PgColumn, PgTable } from "drizzle-orm/pg-core";
import { Refusal } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import { byWeight } from "../../base/lists.js";
import { type Page, type Paging, pageOf } from "../../base/page.js";
import { quoted, shortened } from "../../base/text.js";
import type { Scope } from "../../db/statement.js";

type WithoutNulls<Row> = { [Key in keyof Row as null extends Row[Key] ? never : Key]: Row[Key] } & {
  [Key in keyof Row as null extends Row[Key] ? Key : never]?: NonNullable<Row[Key]>;
};

/** Results leave unset values out. */
export function withoutNulls<Row extends object>(row: Row): WithoutNulls<Row> {
  const result: Record<string, unknown> = {};
  for (const key in row) if (row[key] !== null) result[key] = row[key];
  return result as WithoutNulls<Row>;
}

/** Another project's id gets the same answer as one that never existed. */
export function notFound(kind: string, id: string, lookWith = `list({type: "${kind}s"})`): Refusal {
  return new Refusal("not_found", `This project has no ${kind} ${quoted(id)}. Find the id with ${lookWith}.`, {
    kind,
    id: shortened(id, 80),
  });
}

export function requireInside(
  specificationId: string | undefined,
  entity: { id: string; specificationId: string },
  kind: string,
): void {
  if (specificationId === undefined || specificationId === entity.specificationId) return;
  throw new Refusal(
    "not_found",
    `The ${kind} ${entity.id} belongs to ${entity.specificationId}, not to the specification of this call. ` +
      `Find the right one with list({type: "${kind}s", specificationId}).`,
  );
}

interface Pageable<Row> {
  limit(limit: number): { offset(offset: number): PromiseLike<Row[]> };
}

/** One page of an ordered query, with the number of rows of `table` that `where` matches. */
export async function queryPage<Row>(
  { db }: Scope,
  source: { table: PgTable; where: SQL | undefined; query: Pageable<Row> },
  paging: Paging,
): Promise<Page<Row>> {
  const [rows, total] = await Promise.all([
    source.query.limit(paging.limit).offset(paging.offset),
    db.$count(source.table, source.where),
  ]);
  return pageOf(rows, total, paging);
}

/** The same page, ending early where its rows would weigh too much. It keeps at least one. */
export async function lighten(
  { db }: Scope,
  source: { table: PgTable; where: SQL | undefined; order: SQL[]; weight: SQL | PgColumn },
  { limit, offset }: Paging,
  most: number = LIMITS.pageBytes,
): Promise<Paging> {
  const rows = await db
    .select({ weight: sql`${source.weight}`.mapWith(Number) })
    .from(source.table)
    .where(source.where)
    .orderBy(...source.order)
    .limit(limit)
    .offset(offset);
  return { limit: byWeight(rows, most, ({ weight }) => weight)[0]?.length ?? limit, offset };
}
