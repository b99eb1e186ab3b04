import { and, asc, eq, ne } from "drizzle-orm";
import { present, Refusal } from "../../base/errors.js";
import { mapPage, type Page, type Paging, slicePage } from "../../base/page.js";
import { counted } from "../../base/text.js";
import { proposals, specifications, tickets } from "../../db/schema/index.js";
import type { Reader, Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";
import { findTicket, labelOf, loadTickets, type TicketBrief } from "../tickets/ticket.js";
import { proposedBy } from "../workspace/files.js";
import { assess, digestOf, fingerprintsOf, saveAssessment } from "./proposal.js";
import type { ContractReport } from "./report.js";

export interface WaitingProposal {
  ticket: TicketBrief & { specificationId: string };
  /** Pass it to `approve`, to approve exactly these changes. */
  digest: string;
  reports: ContractReport[];
}

export function nothingWaits(ticket: TicketBrief): Refusal {
  return new Refusal(
    "invalid_state",
    `#${ticket.ticketNumber} has no proposed change that waits for approval. workspace({operation: "proposals"}) lists those that do.`,
  );
}

/** Approves the changes that the proposal makes now. One that is added later needs its own approval. */
export async function approveProposal(
  tx: Writer,
  { ticketId, reason, digest }: { ticketId: string; reason: string; digest?: string },
): Promise<{ ticketId: string; message: string; reports: ContractReport[] }> {
  const ticket = await findTicket(tx, ticketId);
  const assessment = await assess(tx, ticket, await proposedBy(tx, ticket.id));
  const fingerprints = assessment.verdicts.flatMap(fingerprintsOf);
  if (digest !== undefined && digest !== digestOf(assessment)) {
    throw new Refusal(
      "conflict",
      "The proposal or its document has changed since that report. Read the changes again with " +
        `specdiff_compare({beforePath, afterPath, afterTicketId: "${ticket.id}"}), then approve with digest: "${digestOf(assessment)}".`,
      { digest: digestOf(assessment) },
    );
  }
  if (fingerprints.length === 0) throw nothingWaits(ticket);
  const breaking = assessment.verdicts.filter((verdict) => fingerprintsOf(verdict).length > 0);
  const comparisons = breaking.map(({ comparison }) => comparison);
  const approval = { by: tx.caller.name, reason, fingerprints, comparisons };
  const reports = await saveAssessment(tx, ticket.id, { ...assessment, approval });
  const approved = `Approved ${counted(fingerprints.length, "breaking change")} of ${labelOf(ticket)}`;
  await recordEvent(tx, "contract.approved", ticket, `${approved}: ${reason}`);
  return { ticketId: ticket.id, message: `${approved}. Its holder can now call complete_work_session.`, reports };
}

/** The proposals that wait for an admin, oldest first. */
export async function waitingProposals(tx: Reader, paging: Paging): Promise<Page<WaitingProposal>> {
  const waiting = await tx.db
    .select({ id: proposals.ticketId, digest: proposals.digest })
    .from(proposals)
    .innerJoin(tickets, and(eq(tickets.id, proposals.ticketId), eq(tickets.projectId, proposals.projectId)))
    .innerJoin(
      specifications,
      and(eq(specifications.projectId, tickets.projectId), eq(specifications.id, tickets.specificationId)),
    )
    .where(
      and(
        eq(proposals.projectId, tx.projectId),
        eq(proposals.needsApproval, true),
        ne(specifications.status, "archived"),
      ),
    )
    .orderBy(asc(proposals.createdAt), asc(proposals.ticketId));
  const page = slicePage(waiting, paging);
  const rows = await loadTickets(
    tx,
    page.items.map(({ id }) => id),
  );
  return mapPage(page, ({ id, digest }) => {
    const { ticketNumber, title, status, specificationId, contractReports } = present(
      rows.find((row) => row.id === id),
    );
    return { ticket: { id, ticketNumber, title, status, specificationId }, digest, reports: contractReports ?? [] };
  });
}
