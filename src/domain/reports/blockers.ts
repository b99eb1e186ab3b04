import { and, eq, lt } from "drizzle-orm";
import { type Page, slicePage } from "../../base/page.js";
import { specifications } from "../../db/schema/index.js";
import { eqIfGiven, isAnyOf } from "../../db/statement.js";
import type { Reader } from "../core/tenant.js";
import { reversed, within } from "../graph/graph.js";
import { loadGraph, type Node, type TicketGraph } from "../graph/load-graph.js";
import { Reachability } from "../graph/reachability.js";
import type { TicketBrief } from "../tickets/ticket.js";
import { type ReportRequest, resolveScope } from "./scope.js";

export interface Blocker extends TicketBrief {
  specificationId: string;
  blockReason?: string;
  reason: string;
  /** The unfinished tickets that depend on it, directly or not. */
  waiting: number;
}

const REASONS = {
  ready: "Nobody has claimed it",
  active: "It is being worked on",
  pending: "Its specification is not ready for work",
  done: "It is done",
};

/** A root cause is a ticket that someone blocked, or one that waits for nothing while others wait for it. */
function rootCauses({ nodes, graph }: TicketGraph, specificationId: string, epicId?: string): Blocker[] {
  const dependents = new Reachability(reversed(graph));
  const inScope = [...nodes.values()].filter((node) => (epicId ?? node.epicId) === node.epicId).map(({ id }) => id);
  const upstream = within(graph, inScope, Number.POSITIVE_INFINITY);
  const isRoot = ({ id, blockReason }: Node): boolean => blockReason !== null || graph.get(id)?.length === 0;
  return [...nodes.values()]
    .filter((node) => upstream.has(node.id) && isRoot(node))
    .map(({ id, ticketNumber, title, status, blockReason }) => ({
      ...{ id, ticketNumber, title, status, specificationId },
      blockReason: blockReason ?? undefined,
      reason: blockReason ?? REASONS[status],
      waiting: dependents.countFrom(id),
    }))
    .filter(({ waiting, blockReason }) => waiting > 0 || blockReason !== undefined);
}

export async function blockersReport(tx: Reader, request: ReportRequest): Promise<Page<Blocker>> {
  const { specificationId, epicId } = await resolveScope(tx, request);
  const open = await tx.db
    .select({ id: specifications.id })
    .from(specifications)
    .where(
      and(
        eq(specifications.projectId, tx.projectId),
        eqIfGiven(specifications.id, specificationId),
        isAnyOf(specifications.status, ["planning", "ready", "in_progress"]),
        lt(specifications.completedTicketCount, specifications.ticketCount),
      ),
    );
  const found: Blocker[][] = [];
  for (const { id } of open) found.push(rootCauses(await loadGraph(tx, id, "unfinished"), id, epicId));
  const ranked = found.flat().sort((a, b) => b.waiting - a.waiting || a.ticketNumber - b.ticketNumber);
  return slicePage(ranked, request);
}
