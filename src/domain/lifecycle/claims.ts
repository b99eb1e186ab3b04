// A session from its start to its end.
import type { SQL } from "drizzle-orm";
import { and, eq, isNotNull, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import type { SessionStatus } from "../../base/vocabulary.js";
import { IS_LIVE, NOW, tickets, workSessions } from "../../db/schema/index.js";
import { eqIfGiven, statement } from "../../db/statement.js";
import { recordEvent } from "../core/record-event.js";
import { requireRoomIn } from "../core/size-limit.js";
import type { Writer } from "../core/tenant.js";
import type { Claimable } from "../tickets/claim-facts.js";
import { indexPaths } from "../tickets/index-tickets.js";
import { changedPathsOf } from "../tickets/parts.js";
import type { Holder, SessionRow } from "../tickets/session.js";
import { sessionData, sessionIsWithin } from "../tickets/session.js";
import { lastPosition } from "../tickets/thread.js";
import type { TicketRow } from "../tickets/ticket.js";
import { labelOf } from "../tickets/ticket.js";
import { isTicket } from "../tickets/tickets-among.js";
import { supersedeLapsed } from "./lapses.js";
import type { Evidence } from "./set-stage.js";
import { requireTransition } from "./transitions.js";

const leaseOf = (seconds: SQL): SQL => sql`${NOW} + make_interval(secs => ${seconds})`;

/** A claim may ask for less than the project's setting, and never for more. */
function secondsFor({ settings }: Writer, asked: number | null): number {
  return Math.min(asked ?? settings.leaseSeconds, settings.leaseSeconds);
}

const insertSession = statement<Holder & Pick<SessionRow, "leaseSeconds"> & { seconds: number }>()((db, value) => {
  const { projectId, id, ticketId, agent, principalId, leaseSeconds } = value;
  return db
    .insert(workSessions)
    .values({
      projectId,
      id,
      ticketId,
      agent,
      principalId,
      leaseSeconds,
      leaseExpiresAt: leaseOf(value.seconds),
      baseRevision: sql`(select coalesce(max(revision), 0) from revisions where project_id = ${projectId})`,
      threadSeen: lastPosition(projectId),
    })
    .returning({ leaseExpiresAt: workSessions.leaseExpiresAt, baseRevision: workSessions.baseRevision });
});

async function endAbandonment(tx: Writer, ticketId: string): Promise<void> {
  await tx.db
    .update(tickets)
    .set({ abandonedAt: null, updatedAt: tickets.updatedAt })
    .where(and(isTicket(tx, ticketId), isNotNull(tickets.abandonedAt)));
}

export type Lease = Pick<SessionRow, "id" | "agent" | "leaseExpiresAt" | "baseRevision">;

/** A lapsed holder of this ticket cannot come back afterwards, and nor can one of a ticket that overlaps it. */
export async function openSession(
  tx: Writer,
  { ticket, hasSessions }: Claimable,
  { id, agent, leaseSeconds }: Pick<SessionRow, "id" | "agent" | "leaseSeconds">,
): Promise<Lease> {
  requireTransition("claim", ticket);
  const holder = { id, ticketId: ticket.id, agent, principalId: tx.caller.principal.id };
  const paths = changedPathsOf(ticket);
  const superseding =
    (hasSessions || paths.length > 0) &&
    supersedeLapsed(tx, { ticketIds: [ticket.id], paths, repository: ticket.repository, takenUpId: ticket.id });
  // Only the ticket's own lapsed session must end before the new one is stored. Otherwise both share a round trip.
  if (hasSessions) {
    await superseding;
    await endAbandonment(tx, ticket.id);
  }
  const [[lease]] = await Promise.all([
    insertSession(tx, { ...holder, leaseSeconds, seconds: secondsFor(tx, leaseSeconds) }),
    superseding,
  ]);
  recordEvent(tx, "ticket.claimed", ticket, `${agent} claimed ${labelOf(ticket)}`, sessionData(ticket, holder));
  return { ...holder, ...present(lease) };
}

type Texts = "notes" | "summary" | "branch" | "commit" | "blockReason" | "failure";
type SessionValues = Pick<SessionRow, "id" | "status" | "endedByHolder" | "threadSeen" | Texts> &
  Record<"files" | "tests" | "discoveries", string> & { seconds: number | null };

const updateSession = statement<SessionValues>()((db, value) => {
  const { status, endedByHolder, threadSeen, notes, summary, branch, commit, blockReason, failure } = value;
  return db
    .update(workSessions)
    .set({
      status,
      endedByHolder,
      threadSeen,
      notes,
      summary,
      branch,
      commit,
      blockReason,
      failure,
      files: value.files,
      tests: value.tests,
      discoveries: value.discoveries,
      leaseExpiresAt: sql`coalesce(${leaseOf(value.seconds)}, lease_expires_at)`,
      lapseRecorded: false,
    })
    .where(and(eq(workSessions.projectId, value.projectId), eq(workSessions.id, value.id)))
    .returning({
      leaseExpiresAt: workSessions.leaseExpiresAt,
      updatedAt: workSessions.updatedAt,
      bytes: workSessions.bytes,
    });
});

/** Stores what a holder has put in its session. `active` renews the lease, and any other status ends the session. */
export async function saveSession(tx: Writer, session: SessionRow, status: SessionStatus): Promise<SessionRow> {
  const isActive = status === "active";
  const state = { status, endedByHolder: !isActive };
  // A session's token renews nothing, or an agent that outlived its runner would keep the ticket.
  const renewal = tx.caller.session ? null : secondsFor(tx, session.leaseSeconds);
  const [[saved]] = await Promise.all([
    updateSession(tx, {
      ...session,
      ...state,
      seconds: isActive ? renewal : 0,
      files: JSON.stringify(session.files),
      tests: JSON.stringify(session.tests),
      discoveries: JSON.stringify(session.discoveries),
    }),
    indexPaths(tx, "recorded", [{ id: session.ticketId, paths: session.files.map(({ path }) => path) }]),
    session.lapseRecorded && endAbandonment(tx, session.ticketId),
  ]);
  requireRoomIn("work session", { before: session.bytes, after: present(saved).bytes });
  return { ...session, ...state, ...saved, storedStatus: status, lapseRecorded: false };
}

const updateEvidence = statement<Record<"id" | keyof Evidence, string>>()(
  (db, { projectId, id, steps, acceptanceCriteria, testResults }) =>
    db
      .update(tickets)
      .set({ steps, acceptanceCriteria, testResults })
      .where(and(eq(tickets.projectId, projectId), eq(tickets.id, id)))
      .returning({ updatedAt: tickets.updatedAt, bytes: tickets.bytes }),
);

/** Stores the steps, criteria and test results that `ticket` holds. They stay on it when the session ends. */
export async function saveEvidence(tx: Writer, ticket: TicketRow): Promise<TicketRow> {
  const [saved] = await updateEvidence(tx, {
    id: ticket.id,
    steps: JSON.stringify(ticket.steps),
    acceptanceCriteria: JSON.stringify(ticket.acceptanceCriteria),
    testResults: JSON.stringify(ticket.testResults),
  });
  requireRoomIn("ticket", { before: ticket.bytes, after: present(saved).bytes });
  return { ...ticket, ...saved };
}

/** Ends sessions without a word from their holders, unless `byHolder`. A later write of theirs is superseded. */
export async function endSessions(
  tx: Writer,
  where: { ticketId?: string; specificationId?: string },
  { byHolder = false, note }: { byHolder?: boolean; note?: string } = {},
): Promise<void> {
  const { id, name } = tx.caller.principal;
  await tx.db
    .update(workSessions)
    .set({
      status: sql`case when ${IS_LIVE} then 'released' else 'expired' end`,
      endedBy: byHolder ? null : sql`case when ${IS_LIVE} then ${name} end`,
      // So that a token's own release leaves it free to call without a sessionId.
      endedByHolder: sql`${IS_LIVE} and ${workSessions.principalId} = ${id}`,
      notes: note === undefined ? undefined : sql`array_append(notes, ${note})`,
      leaseExpiresAt: sql`least(${workSessions.leaseExpiresAt}, ${NOW})`,
      updatedAt: workSessions.updatedAt,
    })
    .where(
      and(
        eq(workSessions.projectId, tx.projectId),
        sql`work_sessions.status = 'active'`,
        eqIfGiven(workSessions.ticketId, where.ticketId),
        sessionIsWithin(where),
      ),
    );
}
