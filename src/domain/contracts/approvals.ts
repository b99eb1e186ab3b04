import { and, asc, eq, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { mapPage, type Page, type Paging } from "../../base/page.js";
import { counted } from "../../base/text.js";
import { approvals, proposals, tickets } from "../../db/schema/index.js";
import { inBatches } from "../../db/statement.js";
import { recordEvent } from "../core/record-event.js";
import { lighten, queryPage } from "../core/rows.js";
import type { Tenant, Writer } from "../core/tenant.js";
import type { ContractReport } from "../tickets/contract-report.js";
import { locateTicket } from "../tickets/resolve-tickets.js";
import { addReviewNote, tell } from "../tickets/thread.js";
import type { TicketBrief } from "../tickets/ticket.js";
import { findTicket, labelOf, numberOf, ticketBrief } from "../tickets/ticket.js";
import { approvalsOf, assess } from "./assess.js";
import { proposedBy } from "./proposed-files.js";
import { proposalOf, refreshVerdicts, saveVerdict, WAITS_FOR_APPROVAL } from "./verdict-cache.js";

export interface Decision {
  ticketId: string;
  reason: string;
  /** The changes that the admin read. Without it, those that the proposal makes now. */
  digest?: string;
}

export interface WaitingProposal {
  ticket: TicketBrief & { specificationId: string };
  /** Pass it to `approve` or `decline`, to decide on exactly these changes. */
  digest: string;
  reports: ContractReport[];
  declined?: true;
}

function nothingToDecide(ticket: TicketBrief): Refusal {
  return new Refusal(
    "invalid_state",
    `#${ticket.ticketNumber} has no proposed change that waits for approval. workspace({operation: "proposals"}) lists those that do.`,
  );
}

async function whatToDecide(tx: Writer, { ticketId, digest }: Decision) {
  const ticket = await findTicket(tx, ticketId);
  const files = await proposedBy(tx, ticket.id);
  const assessment = await assess(tx, ticket, files);
  if (files.length > 0 && digest !== undefined && digest !== assessment.digest) {
    throw new Refusal(
      "conflict",
      "The proposal or its document has changed since that report. Read the changes again with " +
        `specdiff_compare({afterTicketId: "${ticket.id}"}), then decide with digest: "${assessment.digest}".`,
      { digest: assessment.digest },
    );
  }
  if (assessment.gated.length === 0) throw nothingToDecide(ticket);
  return { ticket, files, assessment };
}

/** Approves the changes that the proposal makes now. One that is added later needs its own approval. */
export async function approveProposal(
  tx: Writer,
  decision: Decision,
): Promise<{ ticketId: string; message: string; reports: ContractReport[] }> {
  const { ticket, files, assessment } = await whatToDecide(tx, decision);
  const { gated, digest } = assessment;
  const given = { projectId: tx.projectId, ticketId: ticket.id, by: tx.caller.principal.name, reason: decision.reason };
  await tx.db.delete(approvals).where(approvalsOf(tx, ticket.id));
  const rows = gated.map(({ path, fingerprints, comparison }) => ({
    ...given,
    path,
    fingerprints,
    comparisons: [comparison],
  }));
  for (const batch of inBatches(rows, 20)) await tx.db.insert(approvals).values(batch);
  const approved = await assess(tx, ticket, files);
  await saveVerdict(tx, ticket, approved, false);

  const changes = gated.reduce((sum, { fingerprints }) => sum + fingerprints.length, 0);
  const summary = `Approved ${counted(changes, "breaking change")} of ${labelOf(ticket)}`;
  await tell(tx, [ticket], `Approved ${counted(changes, "breaking change")}: ${decision.reason}`);
  recordEvent(tx, "contract.approved", ticket, `${summary}: ${decision.reason}`, {
    ...numberOf(ticket),
    digest,
    changes,
  });
  const message = `${summary}. Its holder can now call complete_work_session.`;
  return { ticketId: ticket.id, message, reports: approved.reports };
}

/** Withdraws any approval, and takes the proposal off the admins' list. It stays stored, and the gate refuses it. */
export async function declineProposal(tx: Writer, decision: Decision): Promise<{ ticketId: string; message: string }> {
  const { ticket, files, assessment } = await whatToDecide(tx, decision);
  const { digest } = assessment;
  const isDeclined = and(proposalOf(tx, ticket.id), eq(proposals.declined, true), eq(proposals.digest, digest));
  if ((await tx.db.$count(proposals, isDeclined)) > 0) throw nothingToDecide(ticket);
  await tx.db.delete(approvals).where(approvalsOf(tx, ticket.id));
  await saveVerdict(tx, ticket, await assess(tx, ticket, files), true);

  await addReviewNote(tx, ticket, `${tx.caller.principal.name} declined the breaking change: ${decision.reason}`);
  const summary = `Declined the breaking change of ${labelOf(ticket)}`;
  recordEvent(tx, "contract.declined", ticket, `${summary}: ${decision.reason}`, { ...numberOf(ticket), digest });
  return { ticketId: ticket.id, message: `${summary}. Its holder is told why.` };
}

/** The proposals that wait for an admin, oldest first. Or one ticket's, also if it has been decided. */
export async function waitingProposals(
  tenant: Tenant,
  { ticketId, ...paging }: Paging & { ticketId?: string },
): Promise<Page<WaitingProposal>> {
  await refreshVerdicts(tenant);
  return tenant.read(async (tx) => {
    const where =
      ticketId === undefined
        ? and(eq(proposals.projectId, tx.projectId), WAITS_FOR_APPROVAL)
        : proposalOf(tx, (await locateTicket(tx, ticketId)).id);
    const order = [asc(proposals.createdAt), asc(proposals.ticketId)];
    const query = tx.db
      .select({
        ticket: { ...ticketBrief, specificationId: tickets.specificationId },
        digest: proposals.digest,
        reports: sql<ContractReport[]>`${proposals.reports}`,
        declined: proposals.declined,
      })
      .from(proposals)
      .innerJoin(tickets, and(eq(tickets.id, proposals.ticketId), eq(tickets.projectId, proposals.projectId)))
      .where(where)
      .orderBy(...order);
    const source = { table: proposals, where, order, weight: sql`octet_length(reports::text)` };
    const page = await queryPage(tx, { ...source, query }, await lighten(tx, source, paging));
    return mapPage(page, (proposal) => ({ ...proposal, declined: proposal.declined || undefined }));
  });
}
