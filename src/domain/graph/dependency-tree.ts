import type { SQL } from "drizzle-orm";
import { asc, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { giveWay } from "../../base/give-way.js";
import { LIMITS } from "../../base/limits.js";
import { type Paging, slicePage } from "../../base/page.js";
import { tickets } from "../../db/schema/index.js";
import type { Reader } from "../core/tenant.js";
import { getSpecification } from "../specifications/specification.js";
import { findTicket } from "../tickets/ticket.js";
import { dependentIds, ticketsAmong } from "../tickets/tickets-among.js";
import type { GraphTicket } from "./briefs.js";
import { briefsFrom } from "./briefs.js";
import { type Graph, graphOf, reversed, topologicalOrder, within } from "./graph.js";
import { edgesAt, edgesOfSpecification } from "./load-graph.js";

export interface TreeTicket extends GraphTicket {
  dependsOn: string[];
  blocks: string[];
}

export interface DependencyTree {
  /** Dependencies before their dependents. */
  tickets: TreeTicket[];
  /** The tickets that depend on nothing in this tree. */
  roots: string[];
  total: number;
  nextOffset?: number;
}

export interface TreeRequest extends Paging {
  specificationId: string;
  ticketId?: string;
  depth?: number;
}

export interface LoadedTree {
  tree: DependencyTree;
  /** Every ticket of the tree, also those on other pages. */
  numbers: Map<string, number>;
}

export async function dependencyTree(tx: Reader, request: TreeRequest): Promise<LoadedTree> {
  const { specificationId, ticketId, depth = Number.POSITIVE_INFINITY } = request;
  await getSpecification(tx, specificationId);
  const centre = ticketId === undefined ? undefined : (await findTicket(tx, ticketId, specificationId)).id;
  const { numberOf, graph } = await withNeighbours(tx, specificationId);
  await giveWay();
  const dependents = reversed(graph);
  const chosen = centre
    ? new Set([...within(graph, [centre], depth), ...within(dependents, [centre], depth)])
    : within(dependents, rootsOf(graph, new Set(graph.keys())), depth);
  await giveWay();

  const order = topologicalOrder(graph).filter((id) => chosen.has(id));
  const { items, total, nextOffset } = slicePage(order, request);
  const shown = await briefsFrom(tx, specificationId, items);
  const tickets = items.map((id) => {
    const [dependsOn, blocks] = [graph.get(id) ?? [], dependents.get(id) ?? []];
    return { ...shown(id), dependsOn: [...dependsOn], blocks: [...blocks] };
  });
  const numbers = new Map(order.map((id) => [id, present(numberOf.get(id))]));
  return { tree: { tickets, roots: rootsOf(graph, chosen), total, nextOffset }, numbers };
}

/** A specification's tickets, with those of others that they wait for or hold up directly. */
async function withNeighbours(tx: Reader, id: string): Promise<{ numberOf: Map<string, number>; graph: Graph }> {
  const own = sql`select id as ticket_id from tickets where project_id = ${tx.projectId} and specification_id = ${id}`;
  const from = (edges: SQL): SQL => sql`select ticket_id from (${own}) own(id), lateral (${edges} offset 0) edge`;
  const outsideDependents = from(sql`${dependentIds(tx.projectId, sql`own.id`)} and specification_id <> ${id}`);
  const upstream = sql`select depends_on_id from dependencies where project_id = ${tx.projectId} and specification_id = ${id}`;
  const [rows, ownEdges, outsideEdges] = await Promise.all([
    tx.db
      .select({ id: tickets.id, number: tickets.ticketNumber })
      .from(ticketsAmong(tx.projectId, sql`${own} union ${upstream} union ${outsideDependents}`))
      .orderBy(asc(tickets.ticketNumber))
      .limit(LIMITS.dependenciesFollowed),
    edgesOfSpecification(tx, id),
    edgesAt(tx, sql`select distinct * from (${outsideDependents}) outside`, "upstream"),
  ]);
  const numberOf = new Map(rows.map((row) => [row.id, row.number]));
  return { numberOf, graph: graphOf(numberOf.keys(), [...ownEdges, ...outsideEdges]) };
}

function rootsOf(graph: Graph, chosen: ReadonlySet<string>): string[] {
  return [...graph].filter(([id, targets]) => chosen.has(id) && !targets.some((t) => chosen.has(t))).map(([id]) => id);
}
