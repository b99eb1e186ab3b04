// A ticket's proposal, judged against the current revision and the approval that it has.
import { and, eq } from "drizzle-orm";
import { sha256 } from "../../base/ids.js";
import type { InspectedFile } from "../../comparison/worker/tasks.js";
import { type Approval, proposals } from "../../db/schema/index.js";
import type { Reader, Writer } from "../core/tenant.js";
import type { TicketRow } from "../tickets/ticket.js";
import { type FileEntry, latestRevision } from "../workspace/files.js";
import { judgeChanges, type Verdict } from "./judge-changes.js";
import type { ContractReport } from "./report.js";

export interface Assessment {
  verdicts: Verdict[];
  approval: Approval | null;
  revision: number;
}

export function fingerprintsOf({ path, fingerprints, enforced }: Verdict): string[] {
  return enforced ? fingerprints.map((fingerprint) => sha256(path + fingerprint).slice(0, 32)) : [];
}

export function digestOf({ verdicts }: Assessment): string {
  return sha256(verdicts.flatMap(fingerprintsOf).join()).slice(0, 32);
}

/** The documents with a change that the gate refuses and no admin has approved. */
export function unapproved({ verdicts, approval }: Assessment): Verdict[] {
  const approved = new Set(approval?.fingerprints);
  return verdicts
    .filter(({ comparison }) => !approval?.comparisons.includes(comparison))
    .filter((verdict) => fingerprintsOf(verdict).some((fingerprint) => !approved.has(fingerprint)));
}

async function approvalOf(tx: Reader, ticketId: string): Promise<Approval | null> {
  const [row] = await tx.db
    .select({ approval: proposals.approval })
    .from(proposals)
    .where(and(eq(proposals.projectId, tx.projectId), eq(proposals.ticketId, ticketId)));
  return row?.approval ?? null;
}

export async function assess(
  tx: Writer,
  ticket: TicketRow,
  changes: readonly FileEntry[],
  fresh?: readonly InspectedFile[],
): Promise<Assessment> {
  const verdicts = await judgeChanges(tx, { changes, fresh, declared: ticket.contracts.map(({ path }) => path) });
  return { verdicts, approval: await approvalOf(tx, ticket.id), revision: await latestRevision(tx) };
}

/** Stores the reports on the ticket. Landing uses the approval up, so it cannot cover a later proposal. */
export async function saveAssessment(
  tx: Writer,
  ticketId: string,
  assessment: Assessment,
  landedIn?: number,
): Promise<ContractReport[]> {
  const { verdicts, approval, revision } = assessment;
  const waiting = unapproved(assessment);
  const reports = verdicts.map((verdict): ContractReport => {
    const { fingerprints, broken: _, comparison: __, enforced, path, ...result } = verdict;
    const [passed, needsApproval] = [fingerprints.length === 0, waiting.includes(verdict)];
    const approved = approval && enforced && !passed && !needsApproval;
    const shownApproval = approved ? { by: approval.by, reason: approval.reason } : undefined;
    return { path, passed, needsApproval, approval: shownApproval, comparedWith: revision, landedIn, ...result };
  });
  const row = {
    reports,
    needsApproval: waiting.length > 0,
    digest: digestOf(assessment),
    approval: landedIn === undefined ? approval : null,
  };
  await tx.db
    .insert(proposals)
    .values({ projectId: tx.projectId, ticketId, ...row })
    .onConflictDoUpdate({ target: [proposals.ticketId, proposals.projectId], set: row });
  return reports;
}
