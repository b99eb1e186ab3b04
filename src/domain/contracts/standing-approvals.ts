// Approvals as the repository's own pipeline needs them: it sees a break before its ticket's proposal lands, or instead.

import type { SQL } from "drizzle-orm";
import { and, asc, eq, isNull, ne, or, sql } from "drizzle-orm";
import { LIMITS } from "../../base/limits.js";
import { groupBy } from "../../base/lists.js";
import { approvals, tickets } from "../../db/schema/index.js";
import { eqIfGiven, isAnyOf } from "../../db/statement.js";
import type { Reader, Writer } from "../core/tenant.js";
import { locateTicket } from "../tickets/resolve-tickets.js";
import type { Verdict } from "./judge-changes.js";

export interface StandingApproval {
  ticketId: string;
  ticketNumber: number;
  path: string;
  by: string;
  reason: string;
  fingerprints: string[];
}

function approvalsWhere(tx: Reader, where: SQL | undefined): Promise<StandingApproval[]> {
  const { ticketId, path, by, reason, fingerprints } = approvals;
  return tx.db
    .select({ ticketId, ticketNumber: tickets.ticketNumber, path, by, reason, fingerprints })
    .from(approvals)
    .innerJoin(tickets, and(eq(tickets.id, ticketId), eq(tickets.projectId, approvals.projectId)))
    .where(and(eq(approvals.projectId, tx.projectId), ne(tickets.stage, "cancelled"), where))
    .orderBy(asc(tickets.ticketNumber), asc(path))
    .limit(LIMITS.listItems);
}

export interface ApprovalFilter {
  ticketId?: string;
  /** The branch that the ticket was submitted with. */
  branch?: string;
  /** A ticket that names no repository counts for any. */
  repository?: string;
}

/** The approvals that have not landed yet. */
export async function listApprovals(
  tx: Reader,
  { ticketId, branch, repository }: ApprovalFilter,
): Promise<{ items: StandingApproval[] }> {
  const ticket = ticketId === undefined ? undefined : await locateTicket(tx, ticketId);
  const inRepository =
    repository === undefined ? undefined : or(isNull(tickets.repository), eq(tickets.repository, repository));
  return {
    items: await approvalsWhere(
      tx,
      and(eqIfGiven(tickets.id, ticket?.id), eqIfGiven(tickets.branch, branch), inRepository),
    ),
  };
}

/**
 * For each document whose breaks were all approved, on whichever tickets: one of those approvals. One whose ticket is
 * done was kept for this moment, and is used up.
 */
export async function useApprovals(tx: Writer, verdicts: Verdict[]): Promise<Map<string, StandingApproval>> {
  const paths = verdicts.map(({ path }) => path);
  const given = groupBy(await approvalsWhere(tx, isAnyOf(approvals.path, paths)), ({ path }) => path);
  const used = new Map<string, StandingApproval>();
  for (const { path, fingerprints } of verdicts) {
    const breaks = new Set(fingerprints);
    const relevant = (given.get(path) ?? []).filter((approval) =>
      approval.fingerprints.some((each) => breaks.has(each)),
    );
    const approved = new Set(relevant.flatMap((approval) => approval.fingerprints));
    if (relevant[0] && fingerprints.every((each) => approved.has(each))) used.set(path, relevant[0]);
  }
  const isDone = sql`(select stage from tickets where id = approvals.ticket_id and project_id = ${tx.projectId}) = 'done'`;
  await tx.db
    .delete(approvals)
    .where(and(eq(approvals.projectId, tx.projectId), isAnyOf(approvals.path, paths), isDone));
  return used;
}
