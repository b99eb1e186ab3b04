import { and, desc, eq } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { newId } from "../../base/ids.js";
import { IS_LIVE, workSessions } from "../../db/schema/index.js";
import { eqIfGiven } from "../../db/statement.js";
import { recordEvent } from "../core/record-event.js";
import type { Reader, Writer } from "../core/tenant.js";
import type { Lease } from "../lifecycle/claims.js";
import { openSession, saveSession } from "../lifecycle/claims.js";
import { moveSpecification } from "../lifecycle/specification-state.js";
import { allows } from "../lifecycle/transitions.js";
import { getSpecification } from "../specifications/specification.js";
import { nextStepFor, RUNNING } from "../specifications/states.js";
import { blockersOf, whyPending } from "../tickets/blocked-tickets.js";
import { findClaimable } from "../tickets/claim-facts.js";
import type { ReadyFilter } from "../tickets/ready-tickets.js";
import { nextToClaim } from "../tickets/ready-tickets.js";
import { locateTicket } from "../tickets/resolve-tickets.js";
import type { WorkSession } from "../tickets/session.js";
import { holderOf, presentSession, sessionColumns, sessionData } from "../tickets/session.js";
import { withSeen } from "../tickets/thread.js";
import type { Ticket, TicketRow } from "../tickets/ticket.js";
import { labelOf, presentTicket } from "../tickets/ticket.js";
import type { Briefing } from "./briefing.js";
import { briefingFor } from "./briefing.js";
import { alreadyClaimed, TAKE_ANOTHER } from "./own-session.js";

export interface ClaimRequest extends ReadyFilter {
  ticketId?: string;
  agent?: string;
  /** Answer with the session that the caller already holds under this name, where there is one. */
  resume?: boolean;
  /** A lease shorter than the project's, for this session. */
  leaseSeconds?: number;
}

export interface Claimed extends Briefing {
  sessionId: string;
  leaseExpiresAt: string;
  /** The workspace's revision at the claim. */
  baseRevision: number;
  ticket: Ticket;
  resumed?: true;
  /** What a resumed session has recorded so far. */
  session?: WorkSession;
}

const agentOf = (tx: Reader, { agent }: ClaimRequest): string => agent ?? tx.caller.principal.name;

/** Claims the named ticket or refuses. Without a name it claims the next, and returns nothing where there is none. */
export async function claimTicket(tx: Writer, request: ClaimRequest): Promise<Claimed | undefined> {
  const resumed = request.resume && (await resumeSession(tx, request));
  if (resumed) return resumed;
  const found = await (request.ticketId === undefined
    ? nextToClaim(tx, { ...request, orderBy: request.orderBy ?? tx.settings.claimOrder })
    : findClaimable(tx, request.ticketId, request.specificationId));
  if (!found) return undefined;
  if (!allows("claim", found.ticket)) throw await whyNotClaimable(tx, found.ticket);

  const sessionId = newId("ws");
  const { leaseSeconds = null } = request;
  const opening = openSession(tx, found, { id: sessionId, agent: agentOf(tx, request), leaseSeconds });
  // Only a ticket with a history has a briefing that the claim changes. Any other's goes out with it.
  if (found.hasSessions) await opening;
  const [lease, briefing] = await Promise.all([opening, briefingFor(tx, found, sessionId)]);
  if (briefing.specification.status === "ready") {
    briefing.specification = await moveSpecification(tx, briefing.specification, "in_progress");
  }
  return claimed(found.ticket, lease, briefing);
}

function claimed(ticket: TicketRow, { id, agent, leaseExpiresAt, baseRevision }: Lease, briefing: Briefing): Claimed {
  const held = presentTicket({ ...ticket, status: "active", claim: { agent, leaseExpiresAt }, abandonedAt: null });
  return { sessionId: id, leaseExpiresAt, baseRevision, ticket: held, ...briefing };
}

async function resumeSession(tx: Writer, request: ClaimRequest): Promise<Claimed | undefined> {
  const named = request.ticketId === undefined ? undefined : await locateTicket(tx, request.ticketId);
  const [session] = await tx.db
    .select(sessionColumns)
    .from(workSessions)
    .where(
      and(
        eq(workSessions.projectId, tx.projectId),
        IS_LIVE,
        eq(workSessions.principalId, tx.caller.principal.id),
        eq(workSessions.agent, agentOf(tx, request)),
        eqIfGiven(workSessions.ticketId, named?.id),
      ),
    )
    .orderBy(desc(workSessions.leaseExpiresAt), desc(workSessions.id))
    .limit(1);
  if (!session) return undefined;
  const found = await findClaimable(tx, session.ticketId);
  const { ticket } = found;
  const briefing = await briefingFor(tx, found, session.id);
  const renewed = await saveSession(tx, withSeen(session, briefing.thread), "active");
  recordEvent(
    tx,
    "ticket.resumed",
    ticket,
    `${session.agent} resumed ${labelOf(ticket)}`,
    sessionData(ticket, session),
  );
  return { resumed: true, ...claimed(ticket, renewed, briefing), session: presentSession(renewed) };
}

async function whyNotClaimable(tx: Writer, ticket: TicketRow): Promise<Refusal> {
  if (ticket.claim) {
    const isOurs = (await holderOf(tx, ticket.id))?.principalId === tx.caller.principal.id;
    const resume = `start_work_session(${JSON.stringify({ resume: true, agent: ticket.claim.agent })})`;
    const ifOurs =
      `That claim was made with your token. If you are that agent, carry on with ${resume}. ` +
      "If not, call start_work_session without ticketId to take another ticket.";
    return alreadyClaimed(ticket, ticket.claim, isOurs ? ifOurs : TAKE_ANOTHER);
  }
  const specification = await getSpecification(tx, ticket.specificationId);
  const blockedBy = (await blockersOf(tx, [ticket.id]))(ticket.id);
  let advice = `${whyPending(ticket, blockedBy)}. ${TAKE_ANOTHER}`;
  if (ticket.status !== "pending") advice = TAKE_ANOTHER;
  else if (!RUNNING.includes(specification.status)) {
    advice = `Its specification is ${specification.status}. ${nextStepFor(specification)}`;
  } else if (ticket.blockReason !== null) {
    advice =
      `It is blocked: ${ticket.blockReason}. It waits for a person, so tell the user. Pass on what they decide with ticket({operation: "answer", ticketId, text}), ` +
      "or action_work_session({ticketId, clearBlock: true}).";
  }
  const details = { ticketId: ticket.id, status: ticket.status, blockedBy };
  return new Refusal("invalid_state", `#${ticket.ticketNumber} is ${ticket.status}. ${advice}`, details);
}
