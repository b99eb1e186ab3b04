import { and, asc, eq } from "drizzle-orm";
import type { Complexity, TicketStatus } from "../../base/vocabulary.js";
import { dependencies, tickets } from "../../db/schema/index.js";
import type { Reader } from "../core/tenant.js";
import { ticketBrief } from "../tickets/ticket.js";
import { type Edge, type Graph, graphOf } from "./graph.js";

const MINUTES_BY_COMPLEXITY: Record<Complexity, number> = { small: 30, medium: 90, large: 240, xlarge: 480 };

export function minutesOf(ticket: { estimatedMinutes: number | null; complexity: Complexity }): number {
  return ticket.estimatedMinutes ?? MINUTES_BY_COMPLEXITY[ticket.complexity];
}

export interface Node {
  id: string;
  ticketNumber: number;
  title: string;
  status: TicketStatus;
  epicId: string;
  complexity: Complexity;
  estimatedMinutes: number | null;
  blockReason: string | null;
}

export interface TicketGraph {
  /** In order of their numbers. */
  nodes: Map<string, Node>;
  graph: Graph;
}

export function loadEdges(tx: Reader, specificationId: string): Promise<Edge[]> {
  return tx.db
    .select({ ticketId: dependencies.ticketId, dependsOnId: dependencies.dependsOnId })
    .from(dependencies)
    .where(and(eq(dependencies.projectId, tx.projectId), eq(dependencies.specificationId, specificationId)))
    .orderBy(asc(dependencies.ticketId), asc(dependencies.dependsOnId));
}

export async function loadGraph(
  tx: Reader,
  specificationId: string,
  which: "all" | "unfinished",
): Promise<TicketGraph> {
  const { epicId, complexity, estimatedMinutes, blockReason } = tickets;
  const [rows, edges] = await Promise.all([
    tx.db
      .select({ ...ticketBrief, epicId, complexity, estimatedMinutes, blockReason })
      .from(tickets)
      .where(and(eq(tickets.projectId, tx.projectId), eq(tickets.specificationId, specificationId)))
      .orderBy(asc(tickets.ticketNumber)),
    loadEdges(tx, specificationId),
  ]);
  const wanted = which === "all" ? rows : rows.filter(({ status }) => status !== "done");
  const nodes = new Map(wanted.map((node) => [node.id, node]));
  return { nodes, graph: graphOf(nodes.keys(), edges) };
}
