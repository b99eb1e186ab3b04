import { and, type SQL, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { roleAllows } from "../../base/vocabulary.js";
import { tickets } from "../../db/schema/index.js";
import { textArray } from "../../db/statement.js";
import type { Writer } from "../core/tenant.js";
import { reachedIds } from "../graph/load-graph.js";
import { isUnfinished } from "../tickets/status.js";
import type { TicketBrief, TicketRow } from "../tickets/ticket.js";
import { ticketBrief } from "../tickets/ticket.js";
import { idsIn, isTicket, ticketsAmong } from "../tickets/tickets-among.js";

/**
 * Of a row of `tickets`: it, or one that it was split from, meets a condition on `lineage`. This follows each parent,
 * since `ancestors` holds only the nearest.
 */
function inLineage({ projectId }: Writer, condition: SQL): SQL {
  return sql`exists (with recursive lineage(id, parent, commit) as (
      select tickets.id, tickets.ancestors[1], tickets.commit
      union
      select up.* from lineage, lateral (select above.id, above.ancestors[1], above.commit from tickets above
        where above.id = lineage.parent and above.project_id = ${projectId} offset 0) up)
    select from lineage where ${condition})`;
}

const wasSubmitted = (tx: Writer): SQL => inLineage(tx, sql`lineage.commit is not null`);

const hasBegun = (tx: Writer): SQL =>
  inLineage(
    tx,
    sql`exists (select from work_sessions where ticket_id = lineage.id and project_id = ${tx.projectId} offset 0)`,
  );

/** For an unfinished ticket: it was submitted for a merge, or is part of one that was. */
export async function hasUnmergedWork(tx: Writer, { id, commit, ancestors }: TicketRow): Promise<boolean> {
  if (commit !== null || ancestors.length === 0) return commit !== null;
  return (await tx.db.$count(tickets, and(isTicket(tx, id), wasSubmitted(tx)))) > 0;
}

/** A cancelled one counts, since it can be reopened. */
export function mayYetStart(dependents: readonly Pick<TicketBrief, "status">[]): boolean {
  return dependents.some(({ status }) => status !== "done");
}

/**
 * Cancelling or deleting a ticket, or removing a dependency on it, lets its dependents start. Where work on it waits for
 * a merge, or under the merge gate has begun at all, an agent may not do that. `withUpstream` also counts what these
 * tickets wait for, for a change after which their dependents no longer do.
 */
export async function requireMayLetGo(tx: Writer, ticketIds: string[], { withUpstream = true } = {}): Promise<void> {
  if (ticketIds.length === 0 || roleAllows(tx.caller.role, "ci")) return;
  const from = textArray(ticketIds);
  const ids = withUpstream
    ? reachedIds(tx.projectId, { from, direction: "upstream", unfinishedOnly: true })
    : idsIn(from);
  const [unmerged] = await tx.db
    .select(ticketBrief)
    .from(ticketsAmong(tx.projectId, ids))
    .where(and(isUnfinished(), tx.settings.mergeGate ? hasBegun(tx) : wasSubmitted(tx)))
    .limit(1);
  if (!unmerged) return;
  throw new Refusal(
    "forbidden",
    `Work on #${unmerged.ticketNumber} has begun and is not merged, and this would let tickets start without it. Only an ` +
      "admin can decide that: ask the user. If it needed no commit, its holder completes it with noChange: true.",
    { ticketId: unmerged.id, status: unmerged.status },
  );
}
