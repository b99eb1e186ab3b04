// A lapsed lease frees its ticket with no write. These put it on the record, and end its holder's right to come back.
import { and, eq, sql } from "drizzle-orm";
import { IS_LIVE, tickets, workSessions } from "../../db/schema/index.js";
import { isAnyOf, onceForQuery, statement, textArray } from "../../db/statement.js";
import { SERVER } from "../core/caller.js";
import { NEEDS, raiseAttention } from "../core/raise-attention.js";
import { byServer, recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { sessionData } from "../tickets/session.js";
import { postAll } from "../tickets/thread.js";
import { labelOf, placedTicket } from "../tickets/ticket.js";
import { asTickets, idsIn, isAmong } from "../tickets/tickets-among.js";

const lapsedIn = statement<{ ticketIds: string[]; paths: string[]; repository: string | null; unrecorded: boolean }>()(
  (db, value) =>
    db
      .select({
        ticket: placedTicket,
        session: { id: sql<string>`session_id`, agent: sql<string>`agent`, isRecorded: sql<boolean>`lapse_recorded` },
      })
      .from(
        asTickets(sql`select held.*, work_sessions.id as session_id, agent, lapse_recorded from work_sessions, lateral (
          select * from tickets where id = work_sessions.ticket_id and project_id = work_sessions.project_id limit 1) held
          where work_sessions.project_id = ${value.projectId} and work_sessions.status = 'active' and not (${IS_LIVE})`),
      )
      .where(sql`tickets.id = any(${onceForQuery(value.ticketIds, "text[]")})
        or (${onceForQuery(value.unrecorded, "boolean")} and not lapse_recorded)
        or (tickets.changed_paths && ${onceForQuery(value.paths, "text[]")}
          and coalesce(tickets.repository = (select ${value.repository}::text), true))`),
);

type Lapsed = Awaited<ReturnType<typeof lapsedIn>>;

const NONE = { ticketIds: [], paths: [], repository: null, unrecorded: false };

async function record(tx: Writer, all: Lapsed, takenUpId?: string): Promise<void> {
  const lapsed = all.filter(({ session }) => !session.isRecorded);
  if (lapsed.length === 0) return;
  const ticketIds = lapsed.map(({ ticket }) => ticket.id);
  await changeSessions(tx, lapsed, { lapseRecorded: true });
  const lapsedAt = sql`(select lease_expires_at from work_sessions
    where ticket_id = tickets.id and project_id = tickets.project_id and status = 'active')`;
  await tx.db
    .update(tickets)
    .set({ abandonedAt: lapsedAt, updatedAt: tickets.updatedAt })
    .where(isAmong(tx.projectId, idsIn(textArray(ticketIds))));
  await postAll(
    tx,
    lapsed.map(({ ticket, session: { id, agent } }) => ({
      ticketId: ticket.id,
      sessionId: id,
      kind: "notice",
      author: SERVER.name,
      text: `${agent} went silent, and its lease ran out.`,
    })),
  );
  for (const { ticket, session } of lapsed) {
    const summary = `The lease of ${session.agent} on ${labelOf(ticket)} ran out`;
    recordEvent(byServer(tx), "ticket.lapsed", ticket, summary, sessionData(ticket, session));
    if (ticket.id !== takenUpId) raiseAttention(byServer(tx), ticket, NEEDS.abandoned(ticket, session.agent));
  }
}

async function changeSessions(tx: Writer, lapsed: Lapsed, changes: { lapseRecorded: true } | { status: "expired" }) {
  const ids = lapsed.map(({ session }) => session.id);
  await tx.db
    .update(workSessions)
    .set({ ...changes, updatedAt: workSessions.updatedAt })
    .where(and(eq(workSessions.projectId, tx.projectId), isAnyOf(workSessions.id, ids)));
}

/** Gives each lapse in the project its event, once. */
export async function recordLapses(tx: Writer): Promise<void> {
  await record(tx, await lapsedIn(tx, { ...NONE, unrecorded: true }));
}

interface Superseded {
  ticketIds: string[];
  /** Also on the tickets that change one of these paths, in this repository. */
  paths?: string[];
  repository?: string | null;
  /** The ticket that is being claimed or closed, and so needs no person. */
  takenUpId?: string;
}

/** Takes away the right of lapsed holders to come back. */
export async function supersedeLapsed(tx: Writer, { takenUpId, ...which }: Superseded): Promise<void> {
  const lapsed = await lapsedIn(tx, { ...NONE, ...which });
  if (lapsed.length === 0) return;
  await record(tx, lapsed, takenUpId);
  await changeSessions(tx, lapsed, { status: "expired" });
}
