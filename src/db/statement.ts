import { type Column, eq, type Placeholder, type SQL, sql } from "drizzle-orm";
import type { Queries } from "./driver.js";

export interface Scope {
  readonly db: Queries;
  readonly projectId: string;
}

interface Prepared<Result> {
  execute(values: Record<string, unknown>): Promise<Result>;
}

type Placeholders<Values> = { readonly [Name in keyof Values | "projectId"]: SQL };

const placeholders = new Proxy({}, { get: (_, name: string): SQL<Placeholder> => sql`${sql.placeholder(name)}` });
let declared = 0;

/**
 * Declares a query on a hot path. It is built and planned once per connection, where drizzle would do both on every
 * call. Values reach the driver as they are, without their column's conversion.
 */
export function statement<Values extends object = Record<never, never>>() {
  return <Result>(
    build: (db: Queries, value: Placeholders<Values>) => { prepare(name: string): Prepared<Result> },
  ): ((scope: Scope, values: Values) => Promise<Result>) => {
    const name = `s${declared++}`;
    const byConnection = new WeakMap<Queries, Prepared<Result>>();
    return ({ db, projectId }, values) => {
      const prepared = byConnection.get(db) ?? build(db, placeholders as Placeholders<Values>).prepare(name);
      byConnection.set(db, prepared);
      return prepared.execute({ ...values, projectId });
    };
  };
}

/** A value that is worked out once for a query, and not for each row. */
export function onceForQuery(value: SQL, type: "int" | "boolean" | "text[]"): SQL {
  return sql`(select ${value}::${sql.raw(type)})::${sql.raw(type)}`;
}

/** A filter that a caller may leave out. */
export function eqIfGiven(column: Column, value: string | undefined): SQL | undefined {
  return value === undefined ? undefined : eq(column, value);
}

/** `column in (...)` as one parameter, since a statement takes only 65,535. */
export function isAnyOf(column: Column | SQL, values: readonly string[]): SQL {
  return sql`${column} = any(${textArray(values)})`;
}

export function textArray(values: readonly string[]): SQL {
  return sql`${sql.param(values)}::text[]`;
}

/** Splits rows for an insert, so that each statement stays small and other requests run between them. */
export function inBatches<Row>(rows: readonly Row[], size = 200): Row[][] {
  return Array.from({ length: Math.ceil(rows.length / size) }, (_, n) => rows.slice(n * size, (n + 1) * size));
}
