// Whose a session is, and whether it may still write. Pure: the caller has read the ticket and its sessions.
import { Refusal } from "../../base/errors.js";
import { notFound } from "../core/rows.js";
import type { Caller } from "../core/tenant.js";
import type { Claim, TicketRow } from "../tickets/ticket.js";
import type { SessionRow } from "./session.js";

const TAKE_ANOTHER = "Call start_work_session without ticketId to take another ticket.";

export function alreadyClaimed({ ticketNumber, id }: TicketRow, { agent, leaseExpiresAt }: Claim): Refusal {
  return new Refusal(
    "already_claimed",
    `#${ticketNumber} is held by ${agent} until ${leaseExpiresAt}, or longer if they report progress. ${TAKE_ANOTHER}`,
    { ticketId: id, holder: agent, leaseExpiresAt },
  );
}

/** The session that a call speaks for. It may have ended. */
export function ownSession(caller: Caller, ticket: TicketRow, sessions: SessionRow[], sessionId?: string): SessionRow {
  if (sessionId !== undefined) {
    const named = sessions.find(({ id }) => id === sessionId);
    if (!named) throw notFound("work_session on this ticket", sessionId, `list({type: "work_sessions", ticketId})`);
    if (named.tokenId === caller.tokenId) return named;
    throw new Refusal("forbidden", `That session was opened with another token. ${TAKE_ANOTHER}`);
  }
  const ours = sessions.filter(({ tokenId }) => tokenId === caller.tokenId);
  const open = ours.filter(({ endedByHolder }) => !endedByHolder);
  if (open.length > 1) {
    throw new Refusal(
      "session_required",
      `This token has ${open.length} sessions on #${ticket.ticketNumber}, perhaps of different agents. ` +
        "Repeat the call with the sessionId that start_work_session gave you. If you lost it, find the one with " +
        `your agent name in list({type: "work_sessions", ticketId: "${ticket.id}"}).`,
    );
  }
  const session = open[0] ?? (ticket.claim ? undefined : ours.at(-1));
  if (session) return session;
  if (ticket.claim) throw alreadyClaimed(ticket, ticket.claim);
  throw notClaimed(ticket);
}

function notClaimed({ id, ticketNumber, status }: TicketRow): Refusal {
  const wayOn = status === "ready" ? `Claim it with start_work_session({ticketId: "${id}"}).` : TAKE_ANOTHER;
  return new Refusal("invalid_state", `#${ticketNumber} is ${status}, and you have no open session on it. ${wayOn}`, {
    ticketId: id,
    status,
  });
}

/** A lapsed holder may carry on while the ticket is ready, unedited and unclaimed. */
export function requireWritable(ticket: TicketRow, session: SessionRow): void {
  if (session.storedStatus === "active" && (session.status === "active" || ticket.status === "ready")) return;
  if (session.endedByHolder) throw notClaimed(ticket);
  const cause = session.status === "released" ? "was ended by an admin" : "ran out of time";
  const now = ticket.claim ? `held by ${ticket.claim.agent}` : ticket.status;
  const wayOn =
    ticket.status === "ready"
      ? `Claim it again with start_work_session({ticketId: "${ticket.id}"}) and read its plan afresh.`
      : `Stop working on it. ${TAKE_ANOTHER}`;
  throw new Refusal(
    "session_superseded",
    `Your session on #${ticket.ticketNumber} ${cause}, and the ticket is now ${now}. Nothing was saved. ${wayOn}`,
    { ticketId: ticket.id, sessionId: session.id, status: ticket.status },
  );
}
