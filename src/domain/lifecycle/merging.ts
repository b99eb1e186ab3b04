// Between its agent's last word and the merge, a ticket is `merging`.

import type { SQL } from "drizzle-orm";
import { and, eq, sql } from "drizzle-orm";
import type { Check } from "../../db/schema/index.js";
import { NOW, tickets } from "../../db/schema/index.js";
import { NEEDS, raiseAttention } from "../core/raise-attention.js";
import type { Writer } from "../core/tenant.js";
import { isSameCommit } from "../tickets/checks.js";
import type { TicketRow } from "../tickets/ticket.js";
import { placedTicket } from "../tickets/ticket.js";
import { isTicket } from "../tickets/tickets-among.js";
import { endSessions } from "./claims.js";
import type { Finished } from "./close-ticket.js";
import { finishTicket } from "./close-ticket.js";
import { forgetCancellation } from "./dropped.js";
import { setStage } from "./set-stage.js";

const CHECKS_KEPT = 100;
const MERGES_KEPT = 100;

/** Of a row of `tickets`. */
export const MERGE_IS_OVERDUE: SQL = sql`tickets.stage = 'merging' and tickets.submitted_at < ${NOW} - interval '1 day'`;

type MergeFacts = Pick<TicketRow, "branch" | "commit" | "noChange" | "mergedCommits" | "checks">;

async function note(tx: Writer, ticket: TicketRow, facts: Partial<MergeFacts>): Promise<TicketRow> {
  await tx.db.update(tickets).set(facts).where(isTicket(tx, ticket.id));
  return { ...ticket, ...facts };
}

/** With the evidence that `ticket` holds. Its dependents go on waiting. */
export async function submitTicket(
  tx: Writer,
  ticket: TicketRow,
  work: { branch: string; commit: string },
): Promise<void> {
  await setStage(tx, ticket, "merging", ticket);
  await note(tx, ticket, work);
}

/** For a completion that the merge has overtaken. */
export function noteSubmission(
  tx: Writer,
  ticket: TicketRow,
  work: { branch: string; commit: string },
): Promise<TicketRow> {
  return note(tx, ticket, work);
}

export function noteNoChange(tx: Writer, ticket: TicketRow): Promise<TicketRow> {
  return note(tx, ticket, { noChange: true });
}

/** From any stage but `done`, since a merge is a fact. A session that is still open on it ends. */
export async function mergeTicket(tx: Writer, ticket: TicketRow, commit: string): Promise<Finished> {
  await endSessions(tx, { ticketId: ticket.id });
  await forgetCancellation(tx, ticket.id);
  return finishTicket(tx, await noteMerge(tx, ticket, commit));
}

export function noteMerge(tx: Writer, ticket: TicketRow, commit: string): Promise<TicketRow> {
  return note(tx, ticket, { mergedCommits: [...ticket.mergedCommits, commit].slice(-MERGES_KEPT) });
}

/** Keeps the latest result of each check on each commit. */
export function noteCheck(tx: Writer, ticket: TicketRow, check: Check): Promise<TicketRow> {
  const others = ticket.checks.filter(({ name, commit }) => name !== check.name || !isSameCommit(commit, check.commit));
  return note(tx, ticket, { checks: [...others, check].slice(-CHECKS_KEPT) });
}

/** Takes a merging ticket back to work. Its branch, its proposal and its criteria stay, and its tests must run again. */
export async function returnToWork(tx: Writer, ticket: TicketRow): Promise<void> {
  await setStage(tx, ticket, "open", { ...ticket, testResults: [] });
}

/** Gives each merge that has waited for a day its event, once. */
export async function recordOverdueMerges(tx: Writer): Promise<void> {
  const overdue = await tx.db
    .update(tickets)
    .set({ overdueRecorded: true, updatedAt: tickets.updatedAt })
    .where(and(eq(tickets.projectId, tx.projectId), MERGE_IS_OVERDUE, eq(tickets.overdueRecorded, false)))
    .returning(placedTicket);
  for (const ticket of overdue) raiseAttention(tx, ticket, NEEDS.merge(ticket));
}
