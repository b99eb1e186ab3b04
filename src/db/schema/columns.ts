import { type SQL, sql } from "drizzle-orm";
import { type AnyPgColumn, customType, foreignKey, integer, type PgPolicy, pgPolicy, text } from "drizzle-orm/pg-core";

/** Not `now()`: a transaction may have waited for its project's lock since it began. */
export const NOW: SQL<string> = sql<string>`statement_timestamp()`;

export function fromNow(seconds: number): SQL<string> {
  return sql<string>`${NOW} + make_interval(secs => ${seconds})`;
}

export const instant = customType<{ data: string; driverData: string }>({
  dataType: () => "timestamp (3) with time zone",
  fromDriver: (value) => new Date(value).toISOString(),
});

export const bytes = customType<{ data: Uint8Array }>({ dataType: () => "bytea" });

export const tsvector = customType<{ data: string }>({ dataType: () => "tsvector" });

/** A word stored as its position in `words`, so that an index sorts by rank. */
export function ranked<Word extends string>(words: readonly Word[]) {
  return customType<{ data: Word; driverData: number }>({
    dataType: () => "smallint",
    toDriver: (word) => words.indexOf(word),
    fromDriver: (rank) => words[rank] as Word,
  })();
}

export const texts = () => text().array().notNull().default(sql`'{}'`);

export const createdAt = () => instant().notNull().default(NOW);

export const timestamps = () => ({ createdAt: createdAt(), updatedAt: createdAt().$onUpdate(() => NOW) });

/**
 * How many bytes of text a row holds, kept by the database. Reading it tells a page where to end before any large row
 * is loaded.
 */
export function weightOf(...columns: string[]) {
  const sizes = columns.map((column) => `text_bytes(${column})`);
  return integer()
    .notNull()
    .generatedAlwaysAs(sql.raw(sizes.join(" + ")));
}

/** The policy on every table: a tenant transaction sees and writes only its own project's rows. */
export function tenantPolicy(column = "project_id"): PgPolicy {
  const isOwn = sql.raw(`${column} = current_setting('specyard.project_id', true)`);
  return pgPolicy("tenant", { using: isOwn, withCheck: isOwn });
}

/** A foreign key that includes the project, so that no row can point into another. */
export function belongsTo(
  name: string,
  columns: [projectId: AnyPgColumn, id: AnyPgColumn],
  parent: { projectId: AnyPgColumn; id: AnyPgColumn },
) {
  return foreignKey({ name, columns, foreignColumns: [parent.projectId, parent.id] }).onDelete("cascade");
}
