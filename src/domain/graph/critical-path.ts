import { sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { type Paging, slicePage } from "../../base/page.js";
import { textArray } from "../../db/statement.js";
import type { Reader, Writer } from "../core/tenant.js";
import { getSpecification } from "../specifications/specification.js";
import type { TicketBrief } from "../tickets/ticket.js";
import { type Chain, heaviestChains, heaviestPath } from "./graph.js";
import { loadGraph, minutesOf, type TicketGraph } from "./load-graph.js";

export interface CriticalPath {
  path: (TicketBrief & { estimatedMinutes: number })[];
  length: number;
  totalMinutes: number;
  nextOffset?: number;
}

function chainsOf({ nodes, graph }: TicketGraph): Map<string, Chain> {
  return heaviestChains(graph, (id) => minutesOf(present(nodes.get(id))));
}

export async function criticalPath(tx: Reader, specificationId: string, paging: Paging): Promise<CriticalPath> {
  await getSpecification(tx, specificationId);
  const unfinished = await loadGraph(tx, specificationId, "unfinished");
  const path = heaviestPath(chainsOf(unfinished)).map((id) => {
    const node = present(unfinished.nodes.get(id));
    return {
      id,
      ticketNumber: node.ticketNumber,
      title: node.title,
      status: node.status,
      estimatedMinutes: minutesOf(node),
    };
  });
  const { items, nextOffset } = slicePage(path, paging);
  const totalMinutes = path.reduce((sum, step) => sum + step.estimatedMinutes, 0);
  return { path: items, length: path.length, totalMinutes, nextOffset };
}

/** Stores what the `critical_path` order sorts by. Finishing a ticket changes no chain behind it, so only plans do. */
export async function storeChainMinutes(tx: Writer, specificationId: string): Promise<void> {
  const chains = chainsOf(await loadGraph(tx, specificationId, "unfinished"));
  const minutes = [...chains.values()].map(({ weight }) => weight);
  await tx.db.execute(sql`
    update tickets set chain_minutes = chain.minutes
    from unnest(${textArray([...chains.keys()])}, ${sql.param(minutes)}::int[]) as chain(id, minutes)
    where tickets.project_id = ${tx.projectId} and tickets.id = chain.id and tickets.chain_minutes <> chain.minutes`);
}
