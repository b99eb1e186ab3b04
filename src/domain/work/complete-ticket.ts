import { and, eq, sql } from "drizzle-orm";
import { present, Refusal } from "../../base/errors.js";
import { quoted, someOf } from "../../base/text.js";
import { epics, specifications, tickets } from "../../db/schema/index.js";
import { statement } from "../../db/statement.js";
import { landProposal } from "../contracts/land-proposal.js";
import type { ContractReport } from "../contracts/report.js";
import type { Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";
import { getSpecification, presentSpecification, type Specification } from "../specifications/specification.js";
import { moveSpecification, RUNNING, stateWhenAllDone } from "../specifications/states.js";
import {
  labelOf,
  presentTicket,
  type Ticket,
  type TicketBrief,
  type TicketRow,
  ticketBrief,
} from "../tickets/ticket.js";
import { dependentIds, ticketsAmong } from "../tickets/tickets-among.js";
import { type Evidence, missingFrom, type Work, withEvidence } from "./evidence.js";
import { loadWork } from "./load-work.js";
import { ownSession, requireWritable } from "./own-session.js";
import { saveWork } from "./save-work.js";

export interface Completion extends Evidence {
  ticketId: string;
  sessionId?: string;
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

const releaseDependents = statement<{ id: string }>()((db, { projectId, id }) =>
  db
    .update(tickets)
    .set({ unfinishedDependencies: sql`${tickets.unfinishedDependencies} - 1` })
    .from(ticketsAmong(projectId, dependentIds(projectId, id), "dependent"))
    // By address, since no planner can take that for a reason to read the whole project.
    .where(and(eq(tickets.projectId, projectId), sql`tickets.ctid = dependent.address`))
    .returning(ticketBrief),
);

const ONE_MORE_COMPLETED = { completedTicketCount: sql`completed_ticket_count + 1` };

const countInEpic = statement<{ id: string }>()((db, { projectId, id }) =>
  db
    .update(epics)
    .set(ONE_MORE_COMPLETED)
    .where(and(eq(epics.projectId, projectId), eq(epics.id, id))),
);

const countInSpecification = statement<{ id: string }>()((db, { projectId, id }) =>
  db
    .update(specifications)
    .set(ONE_MORE_COMPLETED)
    .where(and(eq(specifications.projectId, projectId), eq(specifications.id, id)))
    .returning(),
);

export async function completeTicket(tx: Writer, request: Completion): Promise<Completed> {
  const [ticket, sessions] = await loadWork(tx, request.ticketId);
  const session = ownSession(tx.caller, ticket, sessions, request.sessionId);
  if (ticket.status === "done" && session === sessions.at(-1)) {
    return completed(ticket, [], await getSpecification(tx, ticket.specificationId));
  }
  requireWritable(ticket, session);

  const work = withEvidence({ ticket, session }, request);
  await passGates(tx, work).catch((error) => {
    throw error instanceof Refusal ? new Refusal(error.code, `${error.message} ${NOT_SAVED}`, error.details) : error;
  });
  const { summary, branch = null, commit = null } = request;
  const [saved, dependents, , [counted]] = await Promise.all([
    saveWork(tx, { ticket: work.ticket, session: { ...work.session, summary, branch, commit } }, "completed"),
    releaseDependents(tx, { id: ticket.id }),
    countInEpic(tx, { id: ticket.epicId }),
    countInSpecification(tx, { id: ticket.specificationId }),
    recordEvent(tx, "ticket.completed", ticket, `${session.agent} completed ${labelOf(ticket)}`),
  ]);
  let specification = presentSpecification(present(counted));
  if (specification.progress === 100 && RUNNING.includes(specification.status)) {
    specification = await moveSpecification(tx, specification, stateWhenAllDone(tx));
  }
  const unblocked = dependents
    .filter(({ status }) => status === "ready")
    .sort((a, b) => a.ticketNumber - b.ticketNumber);
  return completed(saved.ticket, unblocked, specification);
}

function completed(row: TicketRow, unblocked: TicketBrief[], specification: Specification): Completed {
  const { contractReports, ...ticket } = presentTicket(row);
  return { ticket, unblocked, specification, contracts: contractReports.length > 0 ? contractReports : undefined };
}

async function passGates(tx: Writer, work: Work): Promise<void> {
  if (tx.settings.completionGate) requireEvidence(work.ticket);
  await landProposal(tx, work);
}

function requireEvidence(ticket: TicketRow): void {
  const missing = missingFrom(ticket);
  const problems = [
    ...missing.acceptanceCriteria.map(({ id, description }) => `${id} is not validated (${quoted(description)})`),
    ...missing.tests.map(
      ({ command, latestRun }) => `${quoted(command)} ${latestRun === "none" ? "has no recorded run" : "failed"}`,
    ),
  ];
  if (problems.length === 0) return;
  throw new Refusal(
    "gate_failed",
    `#${ticket.ticketNumber} is not done: ${someOf(problems)}. Check each, then call complete_work_session with ` +
      "acceptanceCriteria: [{id, validated: true, evidence}] (or waivedBecause) and tests: [{command, passed: true}], " +
      "spelling each command as planned.",
    { missing },
  );
}
