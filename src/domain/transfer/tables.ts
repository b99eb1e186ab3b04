// Which tables an export holds. A row's fields are its columns, so renaming or dropping one needs a new format version.

import { getTableColumns, getTableName, inArray, type SQL } from "drizzle-orm";
import type { PgColumn, PgTable } from "drizzle-orm/pg-core";
import { z } from "zod";
import { COMPLEXITIES, PRIORITIES } from "../../base/vocabulary.js";
import * as schema from "../../db/schema/index.js";
import type { Scope } from "../../db/statement.js";
import * as shapes from "./json-shapes.js";

export type Row = Record<string, unknown>;

export interface ExportedTable {
  name: string;
  table: PgTable & { projectId: PgColumn };
  columns: Record<string, PgColumn>;
  where?: SQL;
  /** From a row in a file to one that can be inserted. */
  row: z.ZodObject;
  /** For the rows of an earlier format, which no longer fit the table. */
  insert?(scope: Scope, rows: Row[]): Promise<void>;
}

const BY_SQL_TYPE: Record<string, z.ZodType> = {
  text: z.string(),
  "text[]": z.array(z.string()),
  integer: z.int32(),
  bigint: z.int(),
  boolean: z.boolean(),
  "timestamp (3) with time zone": z.iso.datetime(),
  bytea: z.string().transform((base64) => Buffer.from(base64, "base64")),
};

function fieldFor(column: PgColumn, given?: z.ZodType): z.ZodType {
  const type = given ?? (column.enumValues?.length ? z.enum(column.enumValues) : BY_SQL_TYPE[column.getSQLType()]);
  if (!type) throw new Error(`Say in domain/transfer/tables.ts what a restore accepts as ${column.name}`);
  // So a column that a later release adds may be missing from an older file.
  if (!column.notNull) return type.nullish();
  return column.hasDefault ? type.optional() : type;
}

function exported<Table extends ExportedTable["table"]>(
  table: Table,
  fields: Partial<Record<keyof Table["$inferSelect"], z.ZodType>> = {},
  where?: SQL,
): ExportedTable {
  const given: Partial<Record<string, z.ZodType>> = fields;
  // The two ids belong to the project that was left behind, so a restore puts in its own.
  const columns = Object.entries<PgColumn>(getTableColumns(table)).filter(
    ([name, column]) => name !== "projectId" && name !== "principalId" && !column.generated,
  );
  const row = z.strictObject(Object.fromEntries(columns.map(([name, each]) => [name, fieldFor(each, given[name])])));
  return { name: getTableName(table), table, columns: Object.fromEntries(columns), where, row };
}

/** In the order of a file: a table stands after those that it refers to. */
export const EXPORTED: readonly ExportedTable[] = [
  exported(schema.specifications),
  exported(schema.epics),
  exported(schema.blueprints),
  exported(schema.justifications),
  exported(schema.tickets, {
    complexity: z.enum(COMPLEXITIES),
    priority: z.enum(PRIORITIES),
    acceptanceCriteria: shapes.criteria,
    steps: shapes.steps,
    testResults: shapes.testRuns,
    contracts: shapes.contracts,
    checks: shapes.checks,
    pullRequests: shapes.pullRequests,
    source: shapes.source,
  }),
  exported(schema.dependencies),
  // The other origins follow from a ticket's plan, and are rebuilt with its search terms.
  exported(schema.ticketPaths, {}, inArray(schema.ticketPaths.origin, ["recorded", "discovered"])),
  exported(schema.workSessions, {
    files: shapes.recordedFiles,
    tests: shapes.testRuns,
    discoveries: shapes.discoveries,
  }),
  exported(schema.threadEntries, { discovery: shapes.discoveryDetails }),
  exported(schema.dropped),
  exported(schema.contents),
  exported(schema.revisions),
  exported(schema.fileVersions),
  exported(schema.guardedDocuments),
  exported(schema.proposals, { reports: shapes.reports }),
  exported(schema.proposedFiles),
  exported(schema.approvals),
  exported(schema.landings, { reports: shapes.reports }),
  exported(schema.unapprovedBreaks),
  exported(schema.feedback),
  exported(schema.events, { data: z.record(z.string(), z.unknown()) }),
];

export const LEFT_OUT: readonly PgTable[] = [
  // Its one row is in the header.
  schema.projects,
  // Secrets, and what belongs to them.
  schema.tokens,
  schema.signIns,
  schema.sessionTokens,
  schema.webhooks,
  schema.forges,
  schema.forgeDeliveries,
  schema.members,
  schema.personSignIns,
  schema.oauthClients,
  schema.connections,
  schema.connectionSecrets,
  schema.idempotencyKeys,
  // Its terms hold the project's id, so a restore makes them anew.
  schema.ticketTexts,
];
