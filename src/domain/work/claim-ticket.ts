import { and, eq, isNull, sql } from "drizzle-orm";
import { present, Refusal } from "../../base/errors.js";
import { newId } from "../../base/ids.js";
import { tickets, workSessions } from "../../db/schema/index.js";
import { eqIfGiven, statement, textArray } from "../../db/statement.js";
import type { Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";
import { getSpecification } from "../specifications/specification.js";
import { moveSpecification, RUNNING, wayOn } from "../specifications/states.js";
import { blockersOf, whyPending } from "../tickets/blocked-tickets.js";
import { type ReadyFilter, readyTickets } from "../tickets/ready-tickets.js";
import { countWith } from "../tickets/status.js";
import { findTicket, labelOf, presentTicket, type Ticket, type TicketRow } from "../tickets/ticket.js";
import { alreadyClaimed } from "./own-session.js";
import { leaseOf, supersedeLapsedSessions } from "./session.js";
import { type StartContext, startContext } from "./start-context.js";

export interface ClaimRequest extends ReadyFilter {
  ticketId?: string;
  agent?: string;
}

export interface Claimed extends StartContext {
  sessionId: string;
  leaseExpiresAt: string;
  /** The workspace's revision at the claim. */
  baseRevision: number;
  ticket: Ticket;
}

export interface NothingToClaim {
  ticket: null;
  reason: string;
  remaining: { pending: number; active: number; ready: number };
}

const openSession = statement<Record<"id" | "ticketId" | "agent" | "tokenId", string> & { leaseSeconds: number }>()(
  (db, { projectId, id, ticketId, agent, tokenId, leaseSeconds }) =>
    db
      .insert(workSessions)
      .values({
        ...{ projectId, id, ticketId, agent, tokenId },
        leaseExpiresAt: leaseOf(leaseSeconds),
        baseRevision: sql`(select coalesce(max(revision), 0) from revisions where project_id = ${projectId})`,
      })
      .returning({ leaseExpiresAt: workSessions.leaseExpiresAt, baseRevision: workSessions.baseRevision }),
);

export async function claimTicket(tx: Writer, request: ClaimRequest): Promise<Claimed | NothingToClaim> {
  const [ticket] =
    request.ticketId === undefined
      ? await readyTickets(tx, request, { limit: 1, offset: 0, avoidOverlap: true })
      : [await findTicket(tx, request.ticketId, request.specificationId)];
  if (!ticket) return nothingToClaim(tx, request);
  if (ticket.status !== "ready") throw await whyNotClaimable(tx, ticket);

  const [sessionId, agent] = [newId("ws"), request.agent ?? tx.caller.name];
  const { tokenId } = tx.caller;
  // These go out together and run in this order, which keeps the project's lock for one round trip.
  const [, [session], , context] = await Promise.all([
    supersedeLapsedSessions(tx, { ticketIds: [ticket.id] }),
    openSession(tx, { id: sessionId, ticketId: ticket.id, agent, tokenId, leaseSeconds: tx.settings.leaseSeconds }),
    recordEvent(tx, "ticket.claimed", ticket, `${agent} claimed ${labelOf(ticket)}`),
    startContext(tx, ticket, sessionId),
  ]);
  if (context.specification.status === "ready") {
    context.specification = await moveSpecification(tx, context.specification, "in_progress");
  }
  const { leaseExpiresAt, baseRevision } = present(session);
  const claimed = presentTicket({ ...ticket, status: "active", claim: { agent, leaseExpiresAt } });
  return { sessionId, leaseExpiresAt, baseRevision, ticket: claimed, ...context };
}

async function whyNotClaimable(tx: Writer, ticket: TicketRow): Promise<Refusal> {
  if (ticket.claim) return alreadyClaimed(ticket, ticket.claim);
  const specification = await getSpecification(tx, ticket.specificationId);
  const blockedBy = (await blockersOf(tx, [ticket.id]))(ticket.id);
  const takeAnother = "Call start_work_session without ticketId to take one that is ready.";
  let advice = `${whyPending(ticket, blockedBy)}. ${takeAnother}`;
  if (ticket.status === "done") advice = takeAnother;
  else if (!RUNNING.includes(specification.status)) {
    advice = `Its specification is ${specification.status}. ${wayOn(specification)}`;
  } else if (ticket.blockReason !== null) {
    advice = `It is blocked: ${ticket.blockReason}. Once that is solved, call action_work_session({ticketId, clearBlock: true}).`;
  }
  const details = { ticketId: ticket.id, status: ticket.status, blockedBy };
  return new Refusal("invalid_state", `#${ticket.ticketNumber} is ${ticket.status}. ${advice}`, details);
}

async function nothingToClaim(tx: Writer, { specificationId, tags }: ReadyFilter): Promise<NothingToClaim> {
  const [counts] = await tx.db
    .select({ pending: countWith("pending"), active: countWith("active"), ready: countWith("ready") })
    .from(tickets)
    .where(
      and(
        eq(tickets.projectId, tx.projectId),
        eqIfGiven(tickets.specificationId, specificationId),
        isNull(tickets.completedAt),
        tags && sql`${tickets.tags} && ${textArray(tags)}`,
        sql`tickets.specification_id not in (
          select id from specifications where project_id = ${tx.projectId} and status = 'archived')`,
      ),
    );
  const remaining = present(counts);
  let reason = `No unfinished ticket is left${tags ? " with these tags" : ""}. Stop: new work has to be planned first.`;
  if (remaining.ready > 0) {
    reason =
      "Each ready ticket would change a file or contract that an active ticket is changing. Wait, then call again.";
  } else if (remaining.active > 0) {
    reason = "No ticket is ready while others are being worked on. Wait, then call again.";
  } else if (remaining.pending > 0) {
    reason = "The tickets that are left are blocked, or their plan is not complete. get_blocked_tickets says why.";
  }
  return { ticket: null, reason, remaining };
}
