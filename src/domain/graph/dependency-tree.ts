import type { SQL } from "drizzle-orm";
import { asc, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { giveWay } from "../../base/give-way.js";
import { LIMITS } from "../../base/limits.js";
import { type Paging, slicePage } from "../../base/page.js";
import { tickets } from "../../db/schema/index.js";
import type { Reader } from "../core/tenant.js";
import { getEpic } from "../specifications/epic.js";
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
  /** Set for a ticket of another epic than the one asked for. */
  epicId?: string;
  notBefore?: string;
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
  epicId?: string;
  ticketId?: string;
  depth?: number;
}

export interface LoadedTree {
  tree: DependencyTree;
  /** Every ticket of the tree, also those on other pages. */
  numbers: Map<string, number>;
}

export async function dependencyTree(tx: Reader, request: TreeRequest): Promise<LoadedTree> {
  const { specificationId, epicId, ticketId, depth = Number.POSITIVE_INFINITY } = request;
  await getSpecification(tx, specificationId);
  if (epicId !== undefined) await getEpic(tx, epicId, specificationId);
  const centre = ticketId === undefined ? undefined : (await findTicket(tx, ticketId, specificationId)).id;
  const { nodes, graph } = await withNeighbours(tx, specificationId);
  await giveWay();
  const dependents = reversed(graph);
  const around = (ids: string[], steps: number): Set<string> =>
    new Set([...within(graph, ids, steps), ...within(dependents, ids, steps)]);
  const ofEpic = [...nodes.values()].filter((node) => node.epicId === epicId).map(({ id }) => id);
  const chosen = centre
    ? around([centre], depth)
    : epicId
      ? around(ofEpic, request.depth ?? 1)
      : within(dependents, rootsOf(graph, new Set(graph.keys())), depth);
  await giveWay();

  const order = topologicalOrder(graph).filter((id) => chosen.has(id));
  const { items, total, nextOffset } = slicePage(order, request);
  const shown = await briefsFrom(tx, specificationId, items);
  const tickets = items.map((id) => {
    const dependsOn = graph.get(id) ?? [];
    const blocks = dependents.get(id) ?? [];
    const { epicId: own, notBefore } = present(nodes.get(id));
    const more = { ...(epicId && own !== epicId && { epicId: own }), ...(notBefore && { notBefore }) };
    return { ...shown(id), ...more, dependsOn: [...dependsOn], blocks: [...blocks] };
  });
  const numbers = new Map(order.map((id) => [id, present(nodes.get(id)).number]));
  return { tree: { tickets, roots: rootsOf(graph, chosen), total, nextOffset }, numbers };
}

interface Node {
  id: string;
  number: number;
  epicId: string;
  notBefore: string | null;
}

/** A specification's tickets, with those of others that they wait for or hold up directly. */
async function withNeighbours(tx: Reader, id: string): Promise<{ nodes: Map<string, Node>; graph: Graph }> {
  const own = sql`select id as ticket_id from tickets where project_id = ${tx.projectId} and specification_id = ${id}`;
  const from = (edges: SQL): SQL => sql`select ticket_id from (${own}) own(id), lateral (${edges} offset 0) edge`;
  const outsideDependents = from(sql`${dependentIds(tx.projectId, sql`own.id`)} and specification_id <> ${id}`);
  const upstream = sql`select depends_on_id from dependencies where project_id = ${tx.projectId} and specification_id = ${id}`;
  const [rows, ownEdges, outsideEdges] = await Promise.all([
    tx.db
      .select({ id: tickets.id, number: tickets.ticketNumber, epicId: tickets.epicId, notBefore: tickets.notBefore })
      .from(ticketsAmong(tx.projectId, sql`${own} union ${upstream} union ${outsideDependents}`))
      .orderBy(asc(tickets.ticketNumber))
      .limit(LIMITS.dependenciesFollowed),
    edgesOfSpecification(tx, id),
    edgesAt(tx, sql`select distinct * from (${outsideDependents}) outside`, "upstream"),
  ]);
  const nodes = new Map(rows.map((row) => [row.id, row]));
  return { nodes, graph: graphOf(nodes.keys(), [...ownEdges, ...outsideEdges]) };
}

function rootsOf(graph: Graph, chosen: ReadonlySet<string>): string[] {
  return [...graph].filter(([id, targets]) => chosen.has(id) && !targets.some((t) => chosen.has(t))).map(([id]) => id);
}
