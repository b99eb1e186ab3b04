import { and, eq, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import { dependencies } from "../../db/schema/index.js";
import { textArray } from "../../db/statement.js";
import type { Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";
import { type Edge, findCycle, graphOf } from "../graph/graph.js";
import { loadEdges } from "../graph/load-graph.js";
import type { Specification } from "../specifications/specification.js";
import { recountDependencies } from "../tickets/counts.js";
import { unique } from "../tickets/parts.js";
import { resolveTickets } from "../tickets/resolve-tickets.js";
import { supersedeLapsedSessions } from "../work/session.js";
import { requireEditable } from "./edit-ticket.js";
import { type Confirmation, naming } from "./edits.js";

const CYCLE_NAMES_SHOWN = 20;

export interface DependencyList {
  dependencies: { ticketId: string; dependsOn: string[] }[];
}

export function cycleIn(edges: readonly Edge[]): string[] | undefined {
  const ids = edges.map(({ ticketId }) => ticketId);
  return findCycle(graphOf(ids, edges));
}

export function cycleRefusal(names: string[], path: string[]): Refusal {
  const shown = names.length > CYCLE_NAMES_SHOWN ? [...names.slice(0, CYCLE_NAMES_SHOWN - 2), "…", names[0]] : names;
  return new Refusal(
    "cycle",
    `These dependencies would form a cycle, each ticket waiting for the next: ${shown.join(" -> ")}. ` +
      "Leave one out, or remove one with delete_dependencies.",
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

const edgeTable = (edges: readonly Edge[]) =>
  sql`unnest(${textArray(edges.map((edge) => edge.ticketId))}, ${textArray(edges.map((edge) => edge.dependsOnId))})
    as edge(ticket_id, depends_on_id)`;

/** The caller has ruled out cycles, and recounts what the tickets wait for. */
export async function insertEdges(tx: Writer, specificationId: string, edges: readonly Edge[]): Promise<void> {
  if (edges.length === 0) return;
  await tx.db
    .insert(dependencies)
    .select(sql`select ${tx.projectId}, ticket_id, depends_on_id, ${specificationId} from ${edgeTable(edges)}`)
    .onConflictDoNothing();
  const inSpecification = and(
    eq(dependencies.projectId, tx.projectId),
    eq(dependencies.specificationId, specificationId),
  );
  requireRoomForEdges(await tx.db.$count(dependencies, inSpecification));
}

async function afterEdgesChanged(tx: Writer, edges: readonly Edge[]): Promise<void> {
  const ticketIds = unique(edges.map(({ ticketId }) => ticketId));
  await recountDependencies(tx, ticketIds);
  await supersedeLapsedSessions(tx, { ticketIds });
}

export async function addEdges(tx: Writer, specificationId: string, edges: readonly Edge[]): Promise<void> {
  const cycle = cycleIn([...edges, ...(await loadEdges(tx, specificationId))]);
  if (cycle) {
    const resolve = await resolveTickets(tx, specificationId, cycle);
    throw cycleRefusal(
      cycle.map((id) => `#${resolve(id).ticketNumber}`),
      cycle,
    );
  }
  await insertEdges(tx, specificationId, edges);
  await afterEdgesChanged(tx, edges);
}

async function edgesOf(tx: Writer, specificationId: string, { dependencies: items }: DependencyList): Promise<Edge[]> {
  requireRoomForEdges(items.reduce((sum, item) => sum + item.dependsOn.length, 0));
  const references = unique(items.flatMap(({ ticketId, dependsOn }) => [ticketId, ...dependsOn]));
  const resolve = await resolveTickets(tx, specificationId, references);
  return items.flatMap((item, index) =>
    naming(`dependencies[${index}]`, () => {
      const ticket = resolve(item.ticketId);
      requireEditable(ticket);
      return item.dependsOn.map((upstream) => ({ ticketId: ticket.id, dependsOnId: resolve(upstream).id }));
    }),
  );
}

const countOf = (count: number): string => `${count} ${count === 1 ? "dependency" : "dependencies"}`;

export async function createDependencies(
  tx: Writer,
  { id }: Specification,
  list: DependencyList,
): Promise<Confirmation> {
  const edges = await edgesOf(tx, id, list);
  await addEdges(tx, id, edges);
  const message = `Added ${countOf(edges.length)}`;
  await recordEvent(tx, "dependencies.created", { id }, message);
  return { id, message };
}

export async function deleteDependencies(
  tx: Writer,
  { id }: Specification,
  list: DependencyList,
): Promise<Confirmation> {
  const deleted = await tx.db
    .delete(dependencies)
    .where(
      and(
        eq(dependencies.projectId, tx.projectId),
        sql`(${dependencies.ticketId}, ${dependencies.dependsOnId}) in (select * from ${edgeTable(await edgesOf(tx, id, list))})`,
      ),
    )
    .returning();
  await afterEdgesChanged(tx, deleted);
  const message = `Removed ${countOf(deleted.length)}`;
  if (deleted.length > 0) await recordEvent(tx, "dependencies.deleted", { id }, message);
  return { id, message };
}
