// Deliveries come late, twice and out of order, and before the completion that names their commit. So each is kept,
// and a ticket takes up those that are about it whenever it may have learned of more.

import { and, asc, eq, gte, inArray, or, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { forgeDeliveries, forges, workSessions } from "../../db/schema/index.js";
import { isAnyOf } from "../../db/statement.js";
import type { Writer } from "../core/tenant.js";
import { shortCommit } from "../tickets/checks.js";
import type { TicketRow } from "../tickets/ticket.js";
import { findTicket } from "../tickets/ticket.js";
import { applyFact } from "./apply-fact.js";
import { asForge } from "./forges.js";
import type { History } from "./is-about.js";
import { isAbout } from "./is-about.js";

/** Applies each kept delivery that is about a ticket, once, in the order in which they happened. */
export async function catchUp(tx: Writer, ticketId: string): Promise<void> {
  if ((await tx.db.$count(forges, eq(forges.projectId, tx.projectId))) === 0) return;
  let ticket = await findTicket(tx, ticketId);
  const { id } = ticket;
  const history = await historyOf(tx, ticket);
  // A delivery that links a pull request may make others about that pull request count.
  for (let links = -1; history && links < ticket.pullRequests.length; ) {
    links = ticket.pullRequests.length;
    const kept = await deliveriesNear(tx, ticket, history);
    for (const [index, { position, fact, forge, ticketIds }] of kept.entries()) {
      if (ticketIds.includes(id) || !isAbout(fact, ticket, history)) continue;
      const inForgesName: Writer = Object.create(tx, { caller: { value: asForge(forge) } });
      const later = kept.slice(index + 1).flatMap((each) => (each.ticketIds.includes(id) ? each.fact : []));
      const outcome = await applyFact(inForgesName, fact, { ticket, history, later });
      if (outcome === undefined) continue;
      await noteApplied(tx, position, ticket, outcome);
      ticket = await findTicket(tx, id);
    }
  }
}

/** Undefined for a ticket that was never claimed. */
async function historyOf({ db, projectId }: Writer, ticket: TicketRow): Promise<History | undefined> {
  const sessions = await db
    .select({ branch: workSessions.branch, commit: workSessions.commit, createdAt: workSessions.createdAt })
    .from(workSessions)
    .where(and(eq(workSessions.projectId, projectId), eq(workSessions.ticketId, ticket.id)))
    .orderBy(asc(workSessions.createdAt));
  const first = sessions[0];
  const last = sessions.at(-1);
  if (!first || !last) return undefined;
  return {
    submissions: sessions.flatMap(({ branch, commit }) => (commit === null ? [] : { branch, commit })),
    firstClaimedAt: first.createdAt,
    lastClaimedAt: last.createdAt,
  };
}

/** What came before a ticket's first claim is not its work, whatever its agent names. */
async function deliveriesNear({ db, projectId }: Writer, ticket: TicketRow, history: History) {
  const { position, fact, ticketIds, createdAt } = forgeDeliveries;
  const commits = history.submissions.map(({ commit }) => shortCommit(commit));
  const numbers = ticket.pullRequests.flatMap(({ number }) => number ?? []);
  const rows = await db
    .select({ position, fact, ticketIds, createdAt, id: forges.id, provider: forges.provider })
    .from(forgeDeliveries)
    .innerJoin(forges, and(eq(forges.projectId, projectId), eq(forges.id, forgeDeliveries.forgeId)))
    .where(
      and(
        eq(forgeDeliveries.projectId, projectId),
        gte(createdAt, history.firstClaimedAt),
        or(isAnyOf(forgeDeliveries.shortCommit, commits), inArray(forgeDeliveries.pullRequest, numbers)),
      ),
    )
    .orderBy(asc(position));
  return rows
    .map(({ id, provider, ...row }) => ({
      ...row,
      fact: { at: row.createdAt, ...present(row.fact) },
      forge: { projectId, id, provider },
    }))
    .sort((a, b) => Date.parse(a.fact.at) - Date.parse(b.fact.at));
}

async function noteApplied(tx: Writer, position: number, { id }: TicketRow, outcome: string): Promise<void> {
  await tx.db
    .update(forgeDeliveries)
    .set({
      outcome: sql`case when ticket_ids = '{}' then '' else outcome || ' ' end || ${outcome}`,
      ticketIds: sql`array_append(ticket_ids, ${id})`,
    })
    .where(and(eq(forgeDeliveries.projectId, tx.projectId), eq(forgeDeliveries.position, position)));
}
