import { and, asc, eq, isNotNull, sql } from "drizzle-orm";
import type { Complexity } from "../../../base/vocabulary.js";
import { blueprints, type Contract, epics, type Step, tickets } from "../../../db/schema/index.js";
import { isAnyOf } from "../../../db/statement.js";
import type { Reader } from "../../core/tenant.js";
import { type Graph, graphOf } from "../../graph/graph.js";
import { loadEdges } from "../../graph/load-graph.js";
import type { Specification } from "../../specifications/specification.js";
import { type TicketBrief, ticketBrief } from "../../tickets/ticket.js";
import { currentFiles } from "../../workspace/files.js";

export interface PlannedTicket extends TicketBrief {
  described: boolean;
  criteria: number;
  tests: number;
  complexity: Complexity;
  estimatedMinutes: number | null;
  steps: Step[];
  contracts: Contract[];
  blueprintIds: string[];
}

/** All that the gate looks at. The checks are pure functions of it. */
export interface Plan {
  specification: { id: string; described: boolean };
  epics: { id: string; title: string; described: boolean; ticketCount: number }[];
  /** In order of their numbers. */
  tickets: PlannedTicket[];
  blueprints: { id: string; title: string }[];
  graph: Graph;
  /** Those of the tickets' contracts that are in the workspace. */
  documents: ReadonlySet<string>;
}

/** With `only`, the plan holds just those tickets, and still the whole graph between them. */
export async function loadPlan(tx: Reader, specification: Specification, only?: string[]): Promise<Plan> {
  const inPlan = (table: typeof epics | typeof tickets | typeof blueprints) =>
    and(eq(table.projectId, tx.projectId), eq(table.specificationId, specification.id));
  const { complexity, estimatedMinutes, steps, contracts, blueprintIds } = tickets;
  const [epicRows, ticketRows, blueprintRows, edges] = await Promise.all([
    tx.db
      .select({
        id: epics.id,
        title: epics.title,
        described: isNotNull(epics.description).mapWith(Boolean),
        ticketCount: epics.ticketCount,
      })
      .from(epics)
      .where(inPlan(epics))
      .orderBy(asc(epics.position)),
    tx.db
      .select({
        ...ticketBrief,
        ...{ complexity, estimatedMinutes, steps, contracts, blueprintIds },
        described: isNotNull(tickets.description).mapWith(Boolean),
        criteria: sql<number>`jsonb_array_length(${tickets.acceptanceCriteria})`,
        tests: sql<number>`cardinality(${tickets.testCommands})`,
      })
      .from(tickets)
      .where(and(inPlan(tickets), only && isAnyOf(tickets.id, only)))
      .orderBy(asc(tickets.ticketNumber)),
    tx.db.select({ id: blueprints.id, title: blueprints.title }).from(blueprints).where(inPlan(blueprints)),
    only?.length === 1 ? [] : loadEdges(tx, specification.id),
  ]);
  const named = ticketRows.flatMap((ticket) => ticket.contracts.map(({ path }) => path));
  const documents = await currentFiles(tx, named);
  const ids = [...ticketRows.map(({ id }) => id), ...edges.flatMap((edge) => [edge.ticketId, edge.dependsOnId])];
  return {
    specification: { id: specification.id, described: specification.description !== undefined },
    epics: epicRows,
    tickets: ticketRows,
    blueprints: blueprintRows,
    graph: graphOf(ids, edges),
    documents: new Set(documents.filter(({ hash }) => hash !== null).map(({ path }) => path)),
  };
}
