// The one way into the workspace, for proposals and uploads alike.

import { and, eq, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { someOf } from "../../base/text.js";
import type { FileEntry } from "../../comparison/file-index.js";
import { landings, unapprovedBreaks } from "../../db/schema/index.js";
import { NEEDS, raiseAttention } from "../core/raise-attention.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import type { ContractReport } from "../tickets/contract-report.js";
import type { PlacedTicket } from "../tickets/ticket.js";
import { labelOf } from "../tickets/ticket.js";
import type { Committed, RevisionSource } from "../workspace/revisions.js";
import { commitRevision } from "../workspace/revisions.js";
import type { Verdict } from "./judge-changes.js";
import { hasBreaks } from "./judge-changes.js";
import { tellUsers } from "./tell-users.js";
import { invalidateVerdicts } from "./verdict-cache.js";

export interface Landing extends RevisionSource {
  changes: readonly FileEntry[];
  /** What the gate found, and its report on each. */
  verdicts: Verdict[];
  reports: ContractReport[];
  ticket?: PlacedTicket;
}

/** Makes the revision, tells those whom it breaks, and keeps its reports. Returns the reports as they are kept. */
export async function land(tx: Writer, landing: Landing): Promise<Committed & { reports: ContractReport[] }> {
  const { changes, verdicts, ticket, author, revertedTo } = landing;
  const { projectId } = tx;
  const committed = await commitRevision(tx, changes, { author, revertedTo, ticketId: ticket?.id });
  const { revision } = committed;
  if (committed.changed.length > 0) await invalidateVerdicts(tx);
  const reports = landing.reports.map((report) => ({ ...report, needsApproval: false, landedIn: revision }));
  const breaking = verdicts.filter(hasBreaks);
  if (reports.length > 0 && (ticket || breaking.length > 0)) {
    const position = sql`(select coalesce(max(position), 0) + 1 from landings where project_id = ${projectId})`;
    await tx.db
      .insert(landings)
      .values({ projectId, position, ticketId: ticket?.id, revision, reports, breaks: breaking.length > 0 });
  }
  const source = { id: ticket?.id, name: ticket ? labelOf(ticket) : author, revision };
  await tellUsers(tx, source, breaking);

  const approved = new Set(reports.filter(({ approval }) => approval).map(({ path }) => path));
  const unapproved = breaking.filter(({ path, isGuarded }) => isGuarded && !approved.has(path)).map(({ path }) => path);
  if (unapproved.length > 0 && committed.changed.length > 0) {
    const summary = `${source.name} broke ${someOf(unapproved, 3)} in revision ${revision}, without an approval`;
    await tx.db.insert(unapprovedBreaks).values({ projectId, revision, summary, ticketId: ticket?.id });
    raiseAttention(tx, ticket ?? {}, NEEDS.contractBroken(revision, summary));
  }
  return { ...committed, reports };
}

export async function acknowledgeBreak(tx: Writer, revision: number): Promise<{ revision: number; message: string }> {
  const [settled] = await tx.db
    .delete(unapprovedBreaks)
    .where(and(eq(unapprovedBreaks.projectId, tx.projectId), eq(unapprovedBreaks.revision, revision)))
    .returning();
  if (!settled) {
    throw new Refusal(
      "not_found",
      `Revision ${revision} has no break that waits to be acknowledged. get_report({type: "attention"}) lists those that do.`,
    );
  }
  const message = `Acknowledged the break in revision ${revision}`;
  recordEvent(tx, "contract.acknowledged", {}, message, { revision });
  return { revision, message };
}
