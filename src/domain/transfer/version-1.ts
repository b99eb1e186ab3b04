// An export of release 1.0. Its rows go through the same two functions as that release's database does when it is migrated.

import { sql } from "drizzle-orm";
import { z } from "zod";
import { proposals, tickets } from "../../db/schema/index.js";
import type { Scope } from "../../db/statement.js";
import * as shapes from "./json-shapes.js";
import { readBatches } from "./read-export.js";
import type { ExportedTable, Row } from "./tables.js";
import { EXPORTED } from "./tables.js";

const texts = z.array(z.string());

/** One row was a proposal, its approval and what landed. */
const proposalRow = z.strictObject({
  ticketId: z.string(),
  reports: shapes.reports,
  needsApproval: z.boolean(),
  digest: z.string(),
  approval: z.looseObject({ by: z.string(), reason: z.string(), comparisons: texts }).nullish(),
  createdAt: z.iso.datetime(),
  updatedAt: z.iso.datetime(),
});

async function insertProposals({ db, projectId }: Scope, rows: Row[]): Promise<void> {
  for (const { ticketId, reports, needsApproval, approval, createdAt, updatedAt } of rows) {
    await db.execute(sql`select upgrade_proposal_of_1_0(${projectId}, ${ticketId}, ${JSON.stringify(reports)},
      ${needsApproval}, ${approval ? JSON.stringify(approval) : null}, ${createdAt}, ${updatedAt})`);
  }
}

/** These were kept on the ticket, and are now entries of its thread. */
const notesOfTicket = z.object({ reviewNotes: texts.default([]), discoveries: shapes.discoveries.default([]) });

export const TABLES_OF_VERSION_1: readonly ExportedTable[] = EXPORTED.map((source) => {
  if (source.table === tickets) return { ...source, row: source.row.extend(notesOfTicket.shape) };
  return source.table === proposals ? { ...source, row: proposalRow, insert: insertProposals } : source;
});

/** After the file's rows have been inserted. */
export async function upgradeFromVersion1({ db, projectId }: Scope, file: string): Promise<void> {
  const kept: object[] = [];
  for await (const { source, rows } of readBatches(file, TABLES_OF_VERSION_1)) {
    for (const row of source.table === tickets ? rows : []) {
      const { reviewNotes, discoveries } = notesOfTicket.parse(row);
      if (reviewNotes.length + discoveries.length > 0) kept.push({ id: row.id, reviewNotes, discoveries });
    }
  }
  await db.execute(sql`select upgrade_project_of_1_0(${projectId}, ${JSON.stringify(kept)})`);
}
