import type { SQL } from "drizzle-orm";
import { and, eq, sql } from "drizzle-orm";
import { approvals, proposals, proposedFiles } from "../../db/schema/index.js";
import { inBatches, isAnyOf } from "../../db/statement.js";
import type { Reader, Writer } from "../core/tenant.js";
import { isUnfinished } from "../tickets/status.js";
import { dropUnusedContents } from "../workspace/contents.js";

export type ProposedFile = typeof proposedFiles.$inferSelect;

const filesOf = (tx: Reader, ticketId: string): SQL | undefined =>
  and(eq(proposedFiles.projectId, tx.projectId), eq(proposedFiles.ticketId, ticketId));

export function proposedBy(tx: Reader, ticketId: string): Promise<ProposedFile[]> {
  return tx.db.select().from(proposedFiles).where(filesOf(tx, ticketId)).orderBy(proposedFiles.path);
}

/** Those of the paths that an unfinished ticket proposes. */
export async function proposedAmong(tx: Reader, paths: readonly string[]): Promise<string[]> {
  const isOpen = sql`(select ${isUnfinished()} from tickets
    where id = proposed_files.ticket_id and project_id = ${tx.projectId})`;
  const rows = await tx.db
    .selectDistinct({ path: proposedFiles.path })
    .from(proposedFiles)
    .where(and(eq(proposedFiles.projectId, tx.projectId), isAnyOf(proposedFiles.path, paths), isOpen));
  return rows.map(({ path }) => path);
}

export async function replaceProposedFiles(tx: Writer, ticketId: string, files: ProposedFile[]): Promise<void> {
  const replaced = await tx.db
    .delete(proposedFiles)
    .where(filesOf(tx, ticketId))
    .returning({ hash: proposedFiles.hash });
  for (const batch of inBatches(files)) await tx.db.insert(proposedFiles).values(batch);
  await dropUnusedContents(
    tx,
    replaced.flatMap(({ hash }) => hash ?? []),
  );
}

/** Ends a proposal. Its approvals go with it, so they cannot cover a later one, unless their changes are yet to land. */
export async function removeProposal(tx: Writer, ticketId: string, { keepApprovals = false } = {}): Promise<void> {
  await replaceProposedFiles(tx, ticketId, []);
  for (const table of keepApprovals ? [proposals] : [proposals, approvals]) {
    await tx.db.delete(table).where(and(eq(table.projectId, tx.projectId), eq(table.ticketId, ticketId)));
  }
}

/** Gives a proposal, with its approvals, to a ticket that has none. */
export async function handOverProposal(tx: Writer, fromId: string, toId: string): Promise<void> {
  for (const table of [proposals, proposedFiles, approvals]) {
    await tx.db
      .update(table)
      .set({ ticketId: toId })
      .where(and(eq(table.projectId, tx.projectId), eq(table.ticketId, fromId)));
  }
}
