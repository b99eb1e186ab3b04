import { and, asc, eq, isNotNull, isNull, ne, sql } from "drizzle-orm";
import { Refusal } from "../../../base/errors.js";
import { giveWay } from "../../../base/give-way.js";
import { LIMITS } from "../../../base/limits.js";
import { groupBy } from "../../../base/lists.js";
import type { Complexity } from "../../../base/vocabulary.js";
import type { PlannedFile } from "../../../db/schema/index.js";
import { blueprints, epics, tickets } from "../../../db/schema/index.js";
import { textArray } from "../../../db/statement.js";
import type { Reader } from "../../core/tenant.js";
import type { Graph } from "../../graph/graph.js";
import { graphOf } from "../../graph/graph.js";
import { edgesOfSpecification } from "../../graph/load-graph.js";
import type { Specification } from "../../specifications/specification.js";
import type { TicketBrief } from "../../tickets/ticket.js";
import { ticketBrief } from "../../tickets/ticket.js";
import { idsIn, inSpecification, ticketsAmong } from "../../tickets/tickets-among.js";

export interface PlannedTicket extends TicketBrief {
  described: boolean;
  criteria: number;
  tests: number;
  stepCount: number;
  contractCount: number;
  complexity: Complexity;
  estimatedMinutes: number | null;
  repository: string | null;
  /** Only the planned files that another ticket plans too. */
  files: PlannedFile[];
  /** The first few of its contracts that are not in the workspace. */
  unknownContracts: string[];
  blueprintIds: string[];
}

/** All that the gate looks at. The checks are pure functions of it. */
export interface Plan {
  specification: { id: string; described: boolean };
  epics: { id: string; title: string; described: boolean; ticketCount: number }[];
  /** In order of their numbers, without the cancelled. */
  tickets: PlannedTicket[];
  blueprints: { id: string; title: string }[];
  /** The dependencies inside the specification, where a check needs them. */
  graph: Graph;
}

/** With `only`, the plan holds just those tickets, and still the whole graph between them. */
export async function loadPlan(tx: Reader, specification: Specification, only?: string[]): Promise<Plan> {
  const inPlan = (table: typeof epics | typeof blueprints) =>
    and(eq(table.projectId, tx.projectId), eq(table.specificationId, specification.id));
  const [epicRows, ticketRows, blueprintRows] = await Promise.all([
    tx.db
      .select({
        id: epics.id,
        title: epics.title,
        described: isNotNull(epics.description).mapWith(Boolean),
        ticketCount: sql<number>`${epics.ticketCount} + ${epics.cancelledTicketCount}`,
      })
      .from(epics)
      .where(and(inPlan(epics), only && isNull(epics.description)))
      .orderBy(asc(epics.position)),
    loadPlannedTickets(tx, specification.id, only),
    only ? [] : tx.db.select({ id: blueprints.id, title: blueprints.title }).from(blueprints).where(inPlan(blueprints)),
  ]);
  const needsOrder = ticketRows.some(({ files }) => files.some(({ action }) => !only || action === "create"));
  const edges = needsOrder ? await edgesOfSpecification(tx, specification.id) : [];
  const ids = [
    ...ticketRows.map(({ id }) => id),
    ...edges.map((edge) => edge.ticketId),
    ...edges.map((edge) => edge.dependsOnId),
  ];
  return {
    specification: { id: specification.id, described: specification.description !== undefined },
    epics: epicRows,
    tickets: ticketRows,
    blueprints: blueprintRows,
    graph: graphOf(ids, edges),
  };
}

/** The database reduces each ticket to what the checks read, since a plan may hold gigabytes of text. */
async function loadPlannedTickets(tx: Reader, specificationId: string, only?: string[]): Promise<PlannedTicket[]> {
  const { projectId } = tx;
  const source = only ? ticketsAmong(projectId, idsIn(textArray(only))) : tickets;
  const where = and(inSpecification(tx, specificationId), ne(tickets.stage, "cancelled"));
  const { complexity, estimatedMinutes, repository, blueprintIds } = tickets;
  const limit = LIMITS.sharedFilesPerSpecification;
  const [rows, shared] = await Promise.all([
    tx.db
      .select({
        ...ticketBrief,
        complexity,
        estimatedMinutes,
        repository,
        blueprintIds,
        described: isNotNull(tickets.description).mapWith(Boolean),
        criteria: sql<number>`jsonb_array_length(${tickets.acceptanceCriteria})`,
        tests: sql<number>`cardinality(${tickets.testCommands})`,
        stepCount: sql<number>`jsonb_array_length(${tickets.steps})`,
        contractCount: sql<number>`jsonb_array_length(${tickets.contracts})`,
        unknownContracts: sql<
          string[]
        >`array(select named->>'path' from jsonb_array_elements(${tickets.contracts}) named
          where not exists (select from file_versions where project_id = ${projectId} and path = named->>'path'
            and replaced_in is null and hash is not null offset 0) limit 5)`,
      })
      .from(source)
      .where(where)
      .orderBy(asc(tickets.ticketNumber)),
    tx.db
      .select({ id: sql<string>`id`, path: sql<string>`path`, action: sql<PlannedFile["action"]>`action` })
      .from(sql`(select *, min(id) over same <> max(id) over same as is_shared from (
        select distinct tickets.id, file->>'path' as path, file->>'action' as action
        from ${source}, jsonb_array_elements(tickets.steps) step, jsonb_array_elements(step->'files') file
        where ${where}) planned window same as (partition by path)) planned`)
      .where(sql`is_shared`)
      .limit(limit + 1),
  ]);
  if (shared.length > limit) {
    const message = `The tickets of a specification name shared files at most ${limit} times. Name fewer, or split it.`;
    throw new Refusal("limit_exceeded", message, { limit });
  }
  await giveWay();
  const files = groupBy(shared, ({ id }) => id);
  return rows.map((row) => ({ ...row, files: files.get(row.id) ?? [] }));
}
