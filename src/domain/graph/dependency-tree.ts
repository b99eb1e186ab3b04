import { present } from "../../base/errors.js";
import { type Paging, slicePage } from "../../base/page.js";
import type { Reader } from "../core/tenant.js";
import { getSpecification } from "../specifications/specification.js";
import { findTicket, type TicketBrief } from "../tickets/ticket.js";
import { type Graph, reversed, topologicalOrder, within } from "./graph.js";
import { loadGraph } from "./load-graph.js";

export interface TreeTicket extends TicketBrief {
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
  const { nodes, graph } = await loadGraph(tx, specificationId, "all");
  const dependents = reversed(graph);
  const chosen = centre
    ? new Set([...within(graph, [centre], depth), ...within(dependents, [centre], depth)])
    : within(dependents, rootsOf(graph, new Set(graph.keys())), depth);

  const order = topologicalOrder(graph).filter((id) => chosen.has(id));
  const { items, total, nextOffset } = slicePage(order, request);
  const tickets = items.map((id) => {
    const { ticketNumber, title, status } = present(nodes.get(id));
    const [dependsOn, blocks] = [graph.get(id) ?? [], dependents.get(id) ?? []];
    return { id, ticketNumber, title, status, dependsOn: [...dependsOn], blocks: [...blocks] };
  });
  const numbers = new Map(order.map((id) => [id, present(nodes.get(id)).ticketNumber]));
  return { tree: { tickets, roots: rootsOf(graph, chosen), total, nextOffset }, numbers };
}

function rootsOf(graph: Graph, chosen: ReadonlySet<string>): string[] {
  return [...graph].filter(([id, targets]) => chosen.has(id) && !targets.some((t) => chosen.has(t))).map(([id]) => id);
}
