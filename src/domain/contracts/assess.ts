// A ticket's proposal, judged against the workspace as it is now and against the approvals that it has.

import type { SQL } from "drizzle-orm";
import { and, eq } from "drizzle-orm";
import { sha256 } from "../../base/ids.js";
import type { FileEntry } from "../../comparison/file-index.js";
import { approvals } from "../../db/schema/index.js";
import type { Reader, Writer } from "../core/tenant.js";
import type { ContractReport } from "../tickets/contract-report.js";
import type { TicketRow } from "../tickets/ticket.js";
import { latestRevision } from "../workspace/files.js";
import type { JudgeRequest, Verdict } from "./judge-changes.js";
import { hasBreaks, judgeChanges } from "./judge-changes.js";
import { proposedBy } from "./proposed-files.js";
import { reportOf } from "./report.js";

export interface Assessment {
  verdicts: Verdict[];
  reports: ContractReport[];
  /** The documents with changes that the gate applies to, and those among them that lack an approval. */
  gated: Verdict[];
  refused: Verdict[];
  /** Names the gated changes. */
  digest: string;
}

type Proposer = Pick<TicketRow, "id" | "contracts">;
type Approval = typeof approvals.$inferSelect;

export const approvalsOf = (tx: Reader, ticketId: string): SQL | undefined =>
  and(eq(approvals.projectId, tx.projectId), eq(approvals.ticketId, ticketId));

function covers(approval: Approval | undefined, { comparison, fingerprints }: Verdict): approval is Approval {
  if (!approval) return false;
  const approved = new Set(approval.fingerprints);
  return approval.comparisons.includes(comparison) || fingerprints.every((each) => approved.has(each));
}

export async function assess(
  tx: Writer,
  ticket: Proposer,
  changes: readonly FileEntry[],
  { fresh, enforced = tx.settings.contractGate }: Partial<Pick<JudgeRequest, "fresh" | "enforced">> = {},
): Promise<Assessment> {
  const declared = ticket.contracts.map(({ path }) => path);
  const given = await loadApprovals(tx, ticket);
  const verdicts = await judgeChanges(tx, { changes, fresh, declared, enforced });
  const gated = verdicts.filter((verdict) => enforced && verdict.isGuarded && hasBreaks(verdict));
  const comparedWith = await latestRevision(tx);
  const reports = verdicts.map((verdict) => {
    const approval = given.get(verdict.path);
    if (!hasBreaks(verdict) || !covers(approval, verdict)) {
      return reportOf(verdict, { needsApproval: gated.includes(verdict), comparedWith });
    }
    return reportOf(verdict, {
      needsApproval: false,
      approval: { by: approval.by, reason: approval.reason },
      comparedWith,
    });
  });
  return {
    verdicts,
    reports,
    gated,
    refused: verdicts.filter((_, index) => reports[index]?.needsApproval),
    digest: sha256(JSON.stringify(gated.map(({ path, fingerprints }) => [path, fingerprints.toSorted()]))).slice(0, 32),
  };
}

/** By document. One from release 1.0 first gets the fingerprints of the changes that it was given for. */
async function loadApprovals(tx: Writer, { id }: Proposer): Promise<Map<string, Approval>> {
  const rows = await tx.db.select().from(approvals).where(approvalsOf(tx, id));
  const unnamed = rows.filter(({ givenAtRevision }) => givenAtRevision !== null);
  const revision = unnamed[0]?.givenAtRevision ?? undefined;
  if (revision !== undefined) {
    const declared = unnamed.map(({ path }) => path);
    const verdicts = await judgeChanges(tx, { changes: await proposedBy(tx, id), declared, enforced: false, revision });
    for (const approval of unnamed) {
      approval.fingerprints = verdicts.find(({ path }) => path === approval.path)?.fingerprints ?? [];
      await tx.db
        .update(approvals)
        .set({ fingerprints: approval.fingerprints, givenAtRevision: null })
        .where(and(approvalsOf(tx, id), eq(approvals.path, approval.path)));
    }
  }
  return new Map(rows.map((row) => [row.path, row]));
}
