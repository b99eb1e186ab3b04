import { Refusal } from "../../base/errors.js";
import { quoted, shortened, someOf } from "../../base/text.js";
import type { PassedProposal } from "../contracts/contract-gate.js";
import { landProposal, passProposal } from "../contracts/contract-gate.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { saveSession } from "../lifecycle/claims.js";
import type { Finished } from "../lifecycle/close-ticket.js";
import { finishTicket } from "../lifecycle/close-ticket.js";
import type { Specification } from "../specifications/specification.js";
import { getSpecification } from "../specifications/specification.js";
import type { ContractReport } from "../tickets/contract-report.js";
import type { SessionRow } from "../tickets/session.js";
import { sessionData } from "../tickets/session.js";
import type { Ticket, TicketBrief, TicketRow } from "../tickets/ticket.js";
import { labelOf, presentTicket } from "../tickets/ticket.js";
import type { EvidenceInput, Missing } from "./evidence.js";
import { missingFrom, withEvidence } from "./evidence.js";
import type { SessionReference } from "./own-session.js";
import { ownWork, requireWritable } from "./own-session.js";

export interface Completion extends EvidenceInput, SessionReference {
  summary: string;
  branch?: string;
  commit?: string;
}

export interface Completed {
  /** Its reports are in `contracts`, and are not sent twice. */
  ticket: Omit<Ticket, "contractReports">;
  unblocked: TicketBrief[];
  specification: Specification;
  contracts?: ContractReport[];
}

const NOT_SAVED =
  "The ticket stays open, and the evidence sent with this call was not saved: send it again with the next.";

export async function completeTicket(tx: Writer, request: Completion): Promise<Completed> {
  const { isLatest, ...held } = await ownWork(tx, request);
  if (held.ticket.status === "done" && isLatest) {
    const specification = await getSpecification(tx, held.ticket.specificationId);
    return completed({ ticket: held.ticket, unblocked: [], specification }, held.ticket.landed?.[0]);
  }
  requireWritable(held.ticket, held.session);

  const { ticket, session } = withEvidence(held, request);
  const proposal = await passGates(tx, ticket, session);
  const landed = proposal ? await landProposal(tx, ticket, proposal, session.agent) : ticket;
  recordEvent(
    tx,
    "ticket.completed",
    ticket,
    `${session.agent} completed ${labelOf(ticket)}`,
    sessionData(ticket, session),
  );
  const { summary, branch = null, commit = null } = request;
  const [finished] = await Promise.all([
    finishTicket(tx, landed),
    saveSession(tx, { ...session, summary, branch, commit }, "completed"),
  ]);
  return completed(finished, proposal?.reports.length ? landed.landed?.[0] : undefined);
}

function completed(finished: Finished, contracts?: ContractReport[]): Completed {
  const { contractReports, ...ticket } = presentTicket(finished.ticket);
  return { ...finished, ticket, contracts };
}

/** A refusal names all that is missing, so that one more call is enough. */
async function passGates(tx: Writer, ticket: TicketRow, session: SessionRow): Promise<PassedProposal | undefined> {
  const missing = missingFrom(ticket);
  const lacksEvidence = tx.settings.completionGate && missing.acceptanceCriteria.length + missing.tests.length > 0;
  const outcome = await passProposal(tx, ticket).catch((error) => {
    if (error instanceof Refusal) return error;
    throw error;
  });
  if (!lacksEvidence) {
    if (outcome instanceof Refusal) throw new Refusal(outcome.code, `${outcome.message} ${NOT_SAVED}`, outcome.details);
    return outcome;
  }
  const contract = outcome instanceof Refusal ? outcome : undefined;
  const also = contract ? ` Also: ${contract.message}` : "";
  throw new Refusal("gate_failed", `${whatIsMissing(ticket, session, missing)}${also} ${NOT_SAVED}`, {
    missing: { ...missing, ...(isObject(contract?.details.missing) && contract.details.missing) },
  });
}

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

/** The problems in words, and the next call with a place for all that the ticket still lacks without this call's. */
function whatIsMissing(ticket: TicketRow, { id: sessionId }: SessionRow, missing: Missing): string {
  const problems = [
    ...missing.acceptanceCriteria.map(({ id, description }) => `${id} is not validated (${quoted(description)})`),
    ...missing.tests.map(
      ({ command, latestRun }) => `${quoted(command)} ${latestRun === "none" ? "has no recorded run" : "failed"}`,
    ),
  ];
  const call = {
    ...{ ticketId: ticket.id, sessionId, summary: "…" },
    acceptanceCriteria: ticket.acceptanceCriteria.map(({ id }) => ({ id, validated: true, evidence: "…" })),
    tests: ticket.testCommands.map((command) => ({ command, passed: true })),
  };
  return (
    `#${ticket.ticketNumber} is not done: ${someOf(problems)}. Check each, and once it holds call ` +
    `complete_work_session(${shortened(JSON.stringify(call), 4000)}). A criterion that does not apply takes ` +
    "waivedBecause in place of validated. If you cannot get there, send action_work_session a failure."
  );
}
