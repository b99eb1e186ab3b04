// The project has one graph. Each of these reads the part of it that a question or a change is about.

import type { SQL } from "drizzle-orm";
import { sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { giveWay } from "../../base/give-way.js";
import { LIMITS } from "../../base/limits.js";
import type { Complexity } from "../../base/vocabulary.js";
import { COMPLEXITIES } from "../../base/vocabulary.js";
import type { Reader } from "../core/tenant.js";
import { isUnfinished } from "../tickets/status.js";
import type { Edge } from "./graph.js";

const MINUTES_BY_COMPLEXITY: Record<Complexity, number> = { small: 30, medium: 90, large: 240, xlarge: 480 };

export function minutesOf(ticket: { estimatedMinutes?: number | null; complexity: Complexity }): number {
  return ticket.estimatedMinutes ?? MINUTES_BY_COMPLEXITY[ticket.complexity];
}

/** The same, of a row of `tickets`. */
export const MINUTES: SQL<number> = sql<number>`coalesce(tickets.estimated_minutes,
  (array[${sql.raw(COMPLEXITIES.map((each) => MINUTES_BY_COMPLEXITY[each]).join())}])[tickets.complexity + 1])`;

/** As one value, since handling tens of thousands of rows would hold up the event loop. */
async function edgesIn(tx: Reader, query: SQL): Promise<Edge[]> {
  const [row] = await tx.db
    .select({ pairs: sql<[string, string][] | null>`json_agg(json_build_array(ticket_id, depends_on_id))` })
    .from(sql`(${query}) edge`);
  const edges = (row?.pairs ?? []).map(([ticketId, dependsOnId]) => ({ ticketId, dependsOnId }));
  await giveWay();
  return edges;
}

/** The dependencies of a specification's tickets, wherever they lead. */
export function edgesOfSpecification(tx: Reader, specificationId: string): Promise<Edge[]> {
  return edgesIn(
    tx,
    sql`select ticket_id, depends_on_id from dependencies
    where project_id = ${tx.projectId} and specification_id = ${specificationId} order by ticket_id, depends_on_id`,
  );
}

const SIDES = {
  upstream: { near: sql`ticket_id`, far: sql`depends_on_id` },
  downstream: { near: sql`depends_on_id`, far: sql`ticket_id` },
};

export interface Walk {
  from: SQL;
  direction: keyof typeof SIDES;
  /** Stop at closed tickets, and leave them out. */
  unfinishedOnly?: boolean;
}

/** The ids in the array `from`, and those that they lead to, as a query of `ticket_id`. */
export function reachedIds(projectId: SQL | string, { from, direction, unfinishedOnly }: Walk): SQL {
  const { near, far } = SIDES[direction];
  const isOpen = sql`and (select ${isUnfinished("met")} from tickets met where met.id = ${far} and met.project_id = ${projectId})`;
  // `offset 0` keeps each step a lookup by ticket. As a join, it would read all the project's edges for every step.
  return sql`with recursive reached(id) as (
      select unnest(${from})
      union select step.id from reached, lateral (
        select ${far} as id from dependencies
        where ${near} = reached.id and project_id = ${projectId} ${unfinishedOnly ? isOpen : sql``} offset 0) step)
    select id as ticket_id from reached`;
}

/** The edges that lead from each ticket in the query `ids`, in one direction. */
export async function edgesAt(tx: Reader, ids: SQL, direction: Walk["direction"]): Promise<Edge[]> {
  const limit = LIMITS.dependenciesFollowed;
  const edges = await edgesIn(
    tx,
    sql`select edge.* from (${ids}) start(id), lateral (select ticket_id, depends_on_id from dependencies
      where ${SIDES[direction].near} = start.id and project_id = ${tx.projectId} offset 0) edge limit ${limit + 1}`,
  );
  if (edges.length <= limit) return edges;
  throw new Refusal(
    "limit_exceeded",
    `This would follow more than ${limit} dependencies. Remove some of those between specifications.`,
    { limit },
  );
}
