// Whose a session is, and whether it may still write.

import { and, eq, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { workSessions } from "../../db/schema/index.js";
import { statement } from "../../db/statement.js";
import type { Caller } from "../core/caller.js";
import { notFound } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import type { SessionRow, Work } from "../tickets/session.js";
import { sessionColumns } from "../tickets/session.js";
import type { Claim, TicketBrief, TicketRow } from "../tickets/ticket.js";
import { findTicket, numberIn } from "../tickets/ticket.js";

export const TAKE_ANOTHER = "Call start_work_session without ticketId to take another ticket.";

export function alreadyClaimed(
  { ticketNumber, id }: TicketBrief,
  { agent, leaseExpiresAt }: Claim,
  nextStep = TAKE_ANOTHER,
): Refusal {
  return new Refusal(
    "already_claimed",
    `#${ticketNumber} is held by ${agent} until ${leaseExpiresAt}, or longer if they report progress. ${nextStep}`,
    { ticketId: id, holder: agent, leaseExpiresAt },
  );
}

/** Of a ticket's sessions, however many, the two that a call is likeliest to mean. */
const likeliest = statement<{ ticketId: string; sessionId: string; principalId: string }>()((db, value) => {
  const isOurs = sql`${workSessions.principalId} = ${value.principalId}`;
  return db
    .select({ ...sessionColumns, isLatest: sql<boolean>`created_at = max(created_at) over ()` })
    .from(workSessions)
    .where(and(eq(workSessions.projectId, value.projectId), eq(workSessions.ticketId, value.ticketId)))
    .orderBy(sql`id = ${value.sessionId} desc, ${isOurs} desc, ended_by_holder, created_at desc limit 2`);
});

export interface SessionReference {
  ticketId: string;
  sessionId?: string;
}

export interface Candidates {
  ticket: TicketRow;
  sessions: (SessionRow & { isLatest: boolean })[];
}

/** In one round trip, where the ticket is named by id. */
export async function loadCandidates(
  tx: Reader,
  { ticketId: reference, sessionId = "" }: SessionReference,
): Promise<Candidates> {
  const sessionsOf = (ticketId: string) => likeliest(tx, { ticketId, sessionId, principalId: tx.caller.principal.id });
  const [ticket, sessions] = await Promise.all([
    findTicket(tx, reference),
    numberIn(reference) === undefined ? sessionsOf(reference) : undefined,
  ]);
  return { ticket, sessions: sessions ?? (await sessionsOf(ticket.id)) };
}

/** The session that a call speaks for. It may have ended. */
export function ownSession(
  { principal }: Caller,
  { ticket, sessions }: Candidates,
  sessionId?: string,
): Work & { isLatest: boolean } {
  const chosen = ({ isLatest, ...session }: Candidates["sessions"][number]) => ({ ticket, session, isLatest });
  if (sessionId !== undefined) {
    const named = sessions.find(({ id }) => id === sessionId);
    if (!named) throw notFound("work_session on this ticket", sessionId, `list({type: "work_sessions", ticketId})`);
    if (named.principalId === principal.id) return chosen(named);
    throw new Refusal("forbidden", `That session was opened with another token. ${TAKE_ANOTHER}`);
  }
  const ours = sessions.filter(({ principalId }) => principalId === principal.id);
  const open = ours.filter(({ endedByHolder }) => !endedByHolder);
  if (open.length > 1) {
    throw new Refusal(
      "session_required",
      `This token has several sessions on #${ticket.ticketNumber}, perhaps of different agents. Repeat the call with ` +
        "the sessionId that start_work_session gave you. If you lost it, call start_work_session({resume: true, agent}).",
    );
  }
  const session = open[0] ?? (ticket.claim ? undefined : ours[0]);
  if (session) return chosen(session);
  if (ticket.claim) throw alreadyClaimed(ticket, ticket.claim);
  throw notClaimed(ticket);
}

export async function ownWork(tx: Reader, reference: SessionReference): Promise<Work & { isLatest: boolean }> {
  return ownSession(tx.caller, await loadCandidates(tx, reference), reference.sessionId);
}

function notClaimed({ id, ticketNumber, status }: TicketRow): Refusal {
  const nextStep = status === "ready" ? `Claim it with start_work_session({ticketId: "${id}"}).` : TAKE_ANOTHER;
  return new Refusal(
    "invalid_state",
    `#${ticketNumber} is ${status}, and you have no open session on it. ${nextStep}`,
    {
      ticketId: id,
      status,
    },
  );
}

/** A lapsed holder may carry on while the ticket is ready, and neither it nor one that overlaps it was handed out. */
export function requireWritable(ticket: TicketRow, session: SessionRow): void {
  if (session.storedStatus === "active" && (session.status === "active" || ticket.status === "ready")) return;
  if (session.endedByHolder && session.endedBy === null) throw notClaimed(ticket);
  const cause = session.status === "released" ? `was ended by ${session.endedBy ?? "an admin"}` : "ran out of time";
  const now = ticket.claim ? `held by ${ticket.claim.agent}` : ticket.status;
  const nextStep =
    ticket.status === "ready"
      ? "It may have been edited, or another ticket that changes the same files handed out. " +
        "Call start_work_session again, and read the plan afresh."
      : `Stop working on it. ${TAKE_ANOTHER}`;
  throw new Refusal(
    "session_superseded",
    `Your session on #${ticket.ticketNumber} ${cause}, and the ticket is now ${now}. Nothing was saved. ${nextStep}`,
    { ticketId: ticket.id, sessionId: session.id, status: ticket.status },
  );
}
