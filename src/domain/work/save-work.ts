import { and, eq, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import type { SessionStatus } from "../../base/vocabulary.js";
import { NOW, tickets, workSessions } from "../../db/schema/index.js";
import { statement } from "../../db/statement.js";
import type { Writer } from "../core/tenant.js";
import { indexPaths } from "../tickets/index-tickets.js";
import { ticketColumns } from "../tickets/ticket.js";
import type { Work } from "./evidence.js";
import { leaseOf, type SessionRow, sessionColumns } from "./session.js";

type SessionValues = Pick<SessionRow, "id" | "status" | "notes" | "summary" | "branch" | "commit" | "blockReason"> &
  Record<"files" | "tests" | "discoveries", string> & { endedByHolder: boolean; leaseSeconds: number };

const updateSession = statement<SessionValues>()((db, value) => {
  const { status, notes, summary, branch, commit, blockReason, files, tests, discoveries, endedByHolder } = value;
  return db
    .update(workSessions)
    .set({
      ...{ status, notes, summary, branch, commit, blockReason, files, tests, discoveries, endedByHolder },
      leaseExpiresAt: leaseOf(value.leaseSeconds),
    })
    .where(and(eq(workSessions.projectId, value.projectId), eq(workSessions.id, value.id)))
    .returning(sessionColumns);
});

type TicketValues = Record<"id" | "steps" | "acceptanceCriteria" | "testResults", string> & {
  blockReason: string | null;
  done: boolean;
};

const updateTicket = statement<TicketValues>()(
  (db, { projectId, id, steps, acceptanceCriteria, testResults, blockReason, done }) =>
    db
      .update(tickets)
      .set({
        ...{ steps, acceptanceCriteria, testResults, blockReason },
        blockedAt: sql`case when ${blockReason}::text is not null then ${NOW} end`,
        completedAt: sql`case when ${done}::boolean then ${NOW} end`,
      })
      .where(and(eq(tickets.projectId, projectId), eq(tickets.id, id)))
      .returning(ticketColumns),
);

/** Stores a holder's progress. `active` renews the lease, and any other status ends the session. */
export async function saveWork(tx: Writer, { ticket, session }: Work, status: SessionStatus): Promise<Work> {
  const [[savedSession], [savedTicket]] = await Promise.all([
    updateSession(tx, {
      ...session,
      status,
      endedByHolder: status !== "active",
      leaseSeconds: status === "active" ? tx.settings.leaseSeconds : 0,
      files: JSON.stringify(session.files),
      tests: JSON.stringify(session.tests),
      discoveries: JSON.stringify(session.discoveries),
    }),
    // Second, so that the status that it returns has seen the session change.
    updateTicket(tx, {
      id: ticket.id,
      steps: JSON.stringify(ticket.steps),
      acceptanceCriteria: JSON.stringify(ticket.acceptanceCriteria),
      testResults: JSON.stringify(ticket.testResults),
      blockReason: session.blockReason,
      done: status === "completed",
    }),
    indexPaths(tx, "recorded", [{ id: ticket.id, paths: session.files.map(({ path }) => path) }]),
  ]);
  return { ticket: present(savedTicket), session: present(savedSession) };
}
