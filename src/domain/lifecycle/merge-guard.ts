import { and, isNotNull, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { roleAllows } from "../../base/vocabulary.js";
import { tickets } from "../../db/schema/index.js";
import { textArray } from "../../db/statement.js";
import type { Writer } from "../core/tenant.js";
import { reachedIds } from "../graph/load-graph.js";
import { isUnfinished } from "../tickets/status.js";
import { ticketBrief } from "../tickets/ticket.js";
import { idsIn, ticketsAmong } from "../tickets/tickets-among.js";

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
  const hasBegun = sql`exists (select from work_sessions
    where ticket_id = any(tickets.ancestors || tickets.id) and project_id = ${tx.projectId} offset 0)`;
  const [unmerged] = await tx.db
    .select(ticketBrief)
    .from(ticketsAmong(tx.projectId, ids))
    .where(and(isUnfinished(), tx.settings.mergeGate ? hasBegun : isNotNull(tickets.commit)))
    .limit(1);
  if (!unmerged) return;
  throw new Refusal(
    "forbidden",
    `Work on #${unmerged.ticketNumber} has begun and is not merged, and this would let tickets start without it. Only an ` +
      "admin can decide that: ask the user. If it needed no commit, its holder completes it with noChange: true.",
    { ticketId: unmerged.id, status: unmerged.status },
  );
}
