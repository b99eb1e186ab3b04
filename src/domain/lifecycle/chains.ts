import { sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { giveWay } from "../../base/give-way.js";
import { LIMITS } from "../../base/limits.js";
import { tickets } from "../../db/schema/index.js";
import { textArray } from "../../db/statement.js";
import type { Writer } from "../core/tenant.js";
import { graphOf, heaviestChains } from "../graph/graph.js";
import { MINUTES, reachedIds } from "../graph/load-graph.js";
import { isUnfinished } from "../tickets/status.js";
import { dependentIds, idsIn, isAmong, ticketsAmong } from "../tickets/tickets-among.js";

const LARGEST_INTEGER = 2 ** 31 - 1;

/**
 * Brings `chain_minutes` up to date for these tickets and the unfinished ones upstream of them. It is a ticket's own
 * minutes plus the heaviest chain among its unfinished dependents, and what the `critical_path` order sorts by.
 */
export async function updateChains(tx: Writer, ticketIds: readonly string[]): Promise<void> {
  if (ticketIds.length === 0) return;
  const { projectId } = tx;
  const reached = reachedIds(projectId, { from: textArray(ticketIds), direction: "upstream", unfinishedOnly: true });
  const rows = await tx.db
    .select({
      id: tickets.id,
      minutes: MINUTES,
      stored: tickets.chainMinutes,
      dependents: sql<Record<string, number> | null>`(select json_object_agg(waiting.id, waiting.chain_minutes)
        from ${ticketsAmong(projectId, dependentIds(projectId, sql`tickets.id`), "waiting")} where ${isUnfinished("waiting")})`,
    })
    .from(ticketsAmong(projectId, reached))
    .where(isUnfinished())
    .limit(LIMITS.dependenciesFollowed);

  await giveWay();
  // A dependent that was not reached keeps its chain, which stands in for all that is behind it.
  const weights = new Map(rows.flatMap(({ dependents }) => Object.entries(dependents ?? {})));
  for (const { id, minutes } of rows) weights.set(id, minutes);
  const edges = rows.flatMap(({ id, dependents }) =>
    Object.keys(dependents ?? {}).map((ticketId) => ({ ticketId, dependsOnId: id })),
  );
  await giveWay();
  const graph = graphOf(weights.keys(), edges);
  await giveWay();
  const chains = heaviestChains(graph, (id) => present(weights.get(id)));
  const changed = rows.flatMap(({ id, stored }) => {
    const minutes = Math.min(present(chains.get(id)).weight, LARGEST_INTEGER);
    return minutes === stored ? [] : [[id, minutes] as const];
  });
  if (changed.length === 0) return;
  const byId = JSON.stringify(Object.fromEntries(changed));
  await tx.db
    .update(tickets)
    .set({ chainMinutes: sql`(${byId}::jsonb ->> tickets.id)::int`, updatedAt: tickets.updatedAt })
    .where(isAmong(projectId, idsIn(textArray(changed.map(([id]) => id)))));
}
