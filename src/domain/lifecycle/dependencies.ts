import type { SQL } from "drizzle-orm";
import { and, eq, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import { unique } from "../../base/lists.js";
import { dependencies, tickets } from "../../db/schema/index.js";
import { textArray } from "../../db/statement.js";
import type { Writer } from "../core/tenant.js";
import type { Edge } from "../graph/graph.js";
import { findCycle, graphOf } from "../graph/graph.js";
import { edgesAt, reachedIds } from "../graph/load-graph.js";
import { placedTickets } from "../tickets/load-tickets.js";
import { resolveTickets } from "../tickets/resolve-tickets.js";
import { isUnfinished } from "../tickets/status.js";
import { idsIn, isAmong } from "../tickets/tickets-among.js";
import { updateChains } from "./chains.js";
import { supersedeLapsed } from "./lapses.js";
import { requireMayLetGo } from "./merge-guard.js";

const CYCLE_NAMES_SHOWN = 20;

export function cycleIn(edges: readonly Edge[]): string[] | undefined {
  const ids = edges.map(({ ticketId }) => ticketId);
  return findCycle(graphOf(ids, edges));
}

export function cycleRefusal(names: string[], path: string[]): Refusal {
  const shown = names.length > CYCLE_NAMES_SHOWN ? [...names.slice(0, CYCLE_NAMES_SHOWN - 2), "…", names[0]] : names;
  return new Refusal(
    "cycle",
    `These dependencies would form a cycle, each ticket waiting for the next: ${shown.join(" -> ")}. ` +
      "Leave one out, or first remove one that is there.",
    { path },
  );
}

export function requireRoomForEdges(count: number): void {
  const limit = LIMITS.dependenciesPerSpecification;
  if (count <= limit) return;
  throw new Refusal(
    "limit_exceeded",
    `A specification holds at most ${limit} dependencies. Leave out those that follow from others, or split it.`,
    { limit },
  );
}

export async function requireEdgesWithinLimit(tx: Writer, specificationId: string): Promise<void> {
  const inside = and(eq(dependencies.projectId, tx.projectId), eq(dependencies.specificationId, specificationId));
  requireRoomForEdges(await tx.db.$count(dependencies, inside));
}

const edgeTable = (edges: readonly Edge[]): SQL =>
  sql`unnest(${textArray(edges.map((edge) => edge.ticketId))}, ${textArray(edges.map((edge) => edge.dependsOnId))})
    as edge(ticket_id, depends_on_id)`;

/** For edges that cannot close a cycle, and that their tickets have counted already. */
export async function storeEdges(tx: Writer, edges: readonly Edge[]): Promise<void> {
  if (edges.length === 0) return;
  const home = sql`(select specification_id from tickets where id = edge.ticket_id and project_id = ${tx.projectId})`;
  await tx.db
    .insert(dependencies)
    .select(sql`select ${tx.projectId}, ticket_id, depends_on_id, ${home} from ${edgeTable(edges)}`)
    .onConflictDoNothing();
  await updateChains(tx, unique(edges.map(({ dependsOnId }) => dependsOnId)));
}

/** Works out again how many tickets each of these waits for. */
export async function recountDependencies(tx: Writer, ticketIds: readonly string[]): Promise<void> {
  if (ticketIds.length === 0) return;
  const unfinished = sql`(select count(*) from dependencies
    where dependencies.ticket_id = tickets.id and dependencies.project_id = tickets.project_id and (
      select ${isUnfinished("upstream")} from tickets upstream
      where upstream.id = dependencies.depends_on_id and upstream.project_id = dependencies.project_id))`;
  await tx.db
    .update(tickets)
    .set({ unfinishedDependencies: unfinished })
    .where(isAmong(tx.projectId, idsIn(textArray(ticketIds))));
}

const dependentsIn = (edges: readonly Edge[]): string[] => unique(edges.map(({ ticketId }) => ticketId));

/** A cycle anywhere in the project is refused. Closed tickets count, since they can be reopened. */
export async function addEdges(tx: Writer, edges: readonly Edge[]): Promise<void> {
  if (edges.length === 0) return;
  const ticketIds = dependentsIn(edges);
  // A new cycle leads from a ticket that gains an edge, through those that wait for it, back to itself.
  const downstream = reachedIds(tx.projectId, { from: textArray(ticketIds), direction: "downstream" });
  const cycle = cycleIn([...edges, ...(await edgesAt(tx, downstream, "downstream"))]);
  if (cycle) {
    const resolve = await resolveTickets(tx, cycle);
    throw cycleRefusal(
      cycle.map((id) => `#${resolve(id).ticketNumber}`),
      cycle,
    );
  }
  await storeEdges(tx, edges);
  const homes = unique((await placedTickets(tx, ticketIds)).map(({ specificationId }) => specificationId));
  for (const specificationId of homes) await requireEdgesWithinLimit(tx, specificationId);
  await recountDependencies(tx, ticketIds);
  await supersedeLapsed(tx, { ticketIds });
}

/** Returns those that were there. */
export async function removeEdges(tx: Writer, edges: readonly Edge[]): Promise<Edge[]> {
  if (edges.length === 0) return [];
  const removed = await tx.db
    .delete(dependencies)
    .where(
      and(
        eq(dependencies.projectId, tx.projectId),
        sql`(${dependencies.ticketId}, ${dependencies.dependsOnId}) in (select * from ${edgeTable(edges)})`,
      ),
    )
    .returning({ ticketId: dependencies.ticketId, dependsOnId: dependencies.dependsOnId });
  await recountDependencies(tx, dependentsIn(removed));
  await updateChains(tx, unique(removed.map(({ dependsOnId }) => dependsOnId)));
  await supersedeLapsed(tx, { ticketIds: dependentsIn(removed) });
  return removed;
}

/** The same at a caller's wish, which the merge gate may refuse. */
export async function dropDependencies(tx: Writer, edges: readonly Edge[]): Promise<Edge[]> {
  const removed = await removeEdges(tx, edges);
  await requireMayLetGo(tx, unique(removed.map(({ dependsOnId }) => dependsOnId)));
  return removed;
}

/** Each of `waiting` waits for each of `upstreamIds`. */
export function edgesBetween(waiting: readonly { id: string }[], upstreamIds: readonly string[]): Edge[] {
  requireRoomForEdges(waiting.length * upstreamIds.length);
  return waiting.flatMap(({ id }) => upstreamIds.map((dependsOnId) => ({ ticketId: id, dependsOnId })));
}
