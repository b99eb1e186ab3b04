import { present } from "../../base/errors.js";
import type { TicketStatus } from "../../base/vocabulary.js";
import type { PassedProposal } from "../contracts/contract-gate.js";
import { landProposal } from "../contracts/contract-gate.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { catchUp } from "../forges/catch-up.js";
import { saveEvidence, saveSession } from "../lifecycle/claims.js";
import type { Finished } from "../lifecycle/close-ticket.js";
import { finishTicket } from "../lifecycle/close-ticket.js";
import { hasUnmergedWork } from "../lifecycle/merge-guard.js";
import { noteNoChange, noteSubmission, submitTicket } from "../lifecycle/merging.js";
import { failByCheck } from "../lifecycle/send-back.js";
import type { Specification } from "../specifications/specification.js";
import { getSpecification } from "../specifications/specification.js";
import { isSameCommit } from "../tickets/checks.js";
import type { ContractReport } from "../tickets/contract-report.js";
import type { SessionRow, Work } from "../tickets/session.js";
import { sessionData } from "../tickets/session.js";
import type { Ticket, TicketBrief, TicketRow } from "../tickets/ticket.js";
import { findTicket, labelOf, presentTicket } from "../tickets/ticket.js";
import type { Delivery } from "./completion-gates.js";
import { awaitsMerge, passGates } from "./completion-gates.js";
import type { EvidenceInput } from "./evidence.js";
import { withEvidence } from "./evidence.js";
import type { SessionReference } from "./own-session.js";
import { ownWork, requireWritable } from "./own-session.js";

export interface Completion extends EvidenceInput, SessionReference, Delivery {
  summary: string;
}

export interface Completed {
  /** Set where the ticket is not done yet. */
  message?: string;
  /** Its reports are in `contracts`, and are not sent twice. */
  ticket: Omit<Ticket, "contractReports">;
  unblocked: TicketBrief[];
  specification: Specification;
  contracts?: ContractReport[];
}

const ALREADY_BACK = "A check has already failed on this commit, or a reviewer has turned it down";

const MESSAGES: Partial<Record<TicketStatus, string>> = {
  merging:
    "Your session has ended. The ticket is done once its commit is merged: open a pull request if there is none, " +
    "and take another ticket.",
  ready: `${ALREADY_BACK}, so the ticket is back in the backlog. Its thread says why.`,
  pending: `${ALREADY_BACK}, so the ticket now waits. Its thread says why.`,
};

export async function completeTicket(tx: Writer, sent: Completion): Promise<Completed> {
  const { isLatest, ...held } = await ownWork(tx, sent);
  // Work that was submitted for a merge waits for one, however often it comes back.
  const request = (await hasUnmergedWork(tx, held.ticket)) ? { ...sent, awaitMerge: true } : sent;
  if (isLatest && (held.ticket.status === "done" || held.ticket.status === "merging"))
    return completeAgain(tx, held, request);
  requireWritable(held.ticket, held.session);

  const work = withEvidence(held, request);
  const proposal = await passGates(tx, work, request);
  if (awaitsMerge(tx, request)) return submit(tx, work, request, proposal);

  const { session } = work;
  let ticket = proposal ? await landProposal(tx, work.ticket, proposal, session.agent) : work.ticket;
  if (request.noChange) ticket = await noteNoChange(tx, ticket);
  recordEvent(
    tx,
    "ticket.completed",
    ticket,
    `${session.agent} completed ${labelOf(ticket)}`,
    sessionData(ticket, session),
  );
  const [finished] = await Promise.all([finishTicket(tx, ticket), closeSession(tx, session, request)]);
  return completed(finished, proposal?.reports.length ? ticket.landed?.[0] : undefined);
}

function closeSession(tx: Writer, session: SessionRow, { summary, branch, commit }: Completion): Promise<SessionRow> {
  return saveSession(tx, { ...session, summary, branch: branch ?? null, commit: commit ?? null }, "completed");
}

async function submit(
  tx: Writer,
  { ticket, session }: Work,
  request: Completion,
  proposal?: PassedProposal,
): Promise<Completed> {
  const branch = present(request.branch);
  const commit = present(request.commit);
  await closeSession(tx, session, request);
  await submitTicket(tx, ticket, { branch, commit });
  const summary = `${session.agent} submitted ${labelOf(ticket)} on ${branch}`;
  recordEvent(tx, "ticket.submitted", ticket, summary, { ...sessionData(ticket, session), branch, commit });
  // A pipeline may be quicker than the agent. The ticket then ends as it would have in the other order.
  const failed = ticket.checks.find(
    (check) => !check.passed && isSameCommit(check.commit, commit) && check.at >= session.createdAt,
  );
  if (failed) await failByCheck(tx, await findTicket(tx, ticket.id), failed);
  await catchUp(tx, ticket.id);
  return asItStands(tx, await findTicket(tx, ticket.id), proposal?.reports);
}

/** A repeat changes nothing. A first completion that the merge has overtaken still leaves its summary and evidence. */
async function completeAgain(tx: Writer, held: Work, request: Completion): Promise<Completed> {
  if (held.session.summary !== null)
    return asItStands(tx, held.ticket, held.ticket.proposed ?? held.ticket.landed?.[0]);
  const { ticket, session } = withEvidence(held, request);
  await closeSession(tx, session, request);
  recordEvent(
    tx,
    "ticket.completed",
    ticket,
    `${session.agent} completed ${labelOf(ticket)}`,
    sessionData(ticket, session),
  );
  await saveEvidence(tx, ticket);
  const { branch, commit } = request;
  if (branch !== undefined && commit !== undefined) await noteSubmission(tx, ticket, { branch, commit });
  await catchUp(tx, ticket.id);
  return asItStands(tx, await findTicket(tx, ticket.id), ticket.landed?.[0]);
}

async function asItStands(tx: Writer, ticket: TicketRow, contracts?: ContractReport[]): Promise<Completed> {
  return completed(
    { ticket, unblocked: [], specification: await getSpecification(tx, ticket.specificationId) },
    contracts,
  );
}

function completed(finished: Finished, contracts?: ContractReport[]): Completed {
  const { contractReports, ...ticket } = presentTicket(finished.ticket);
  return { message: MESSAGES[ticket.status], ...finished, ticket, contracts };
}
