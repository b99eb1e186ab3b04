// What is left in a backlog, and what holds it up. Idle agents ask again and again, so without a filter none of this
// reads the tickets one by one: the counts come from the specifications, and the rest from small indexes.
import { and, eq, type SQL, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import type { Queries } from "../../db/driver.js";
import { IS_LIVE, IS_WORKABLE, NOW, specifications, tickets } from "../../db/schema/index.js";
import { eqIfGiven, onceForQuery, statement, textArray } from "../../db/statement.js";
import type { Reader } from "../core/tenant.js";
import { reachedIds } from "../graph/load-graph.js";
import { isFor, namesOf, type ReadyFilter } from "../tickets/ready-tickets.js";
import { hasAnyTag, IS_NOT_ARCHIVED, IS_READY, isUnfinished, LIVE_SESSION } from "../tickets/status.js";
import { ticketsAmong } from "../tickets/tickets-among.js";

const NAMED = sql.raw("3");

export interface Group {
  count: number;
  /** The first few, in words. */
  names: string[];
}

export type Groups = Record<
  "active" | "ready" | "overlapping" | "merging" | "deferred" | "blocked" | "upstream" | "planning",
  Group
>;

const NUMBER = sql`'#' || tickets.ticket_number`;

function groupOf(name: SQL, from: SQL): SQL<Group> {
  return sql<Group>`(select json_build_object('count', count(*), 'names', coalesce((array_agg(name))[1:${NAMED}], '{}'))
    from (select ${name} as name from ${from}) found)`;
}

/** `claimant` is the caller's names, as an array. */
function surveyQuery(
  db: Queries,
  projectId: SQL,
  claimant: SQL,
  { specificationId, tags, repository, orNoRepository = false }: ReadyFilter,
) {
  const matches = and(
    eq(tickets.projectId, projectId),
    eqIfGiven(tickets.specificationId, specificationId),
    repository === undefined ? undefined : sql`coalesce(${tickets.repository} = ${repository}, ${orNoRepository})`,
    tags && hasAnyTag(textArray(tags)),
  );
  const inScope = and(eq(specifications.projectId, projectId), eqIfGiven(specifications.id, specificationId));
  const picksTickets = tags !== undefined || repository !== undefined;
  const isFiltered = picksTickets || specificationId !== undefined;
  // `offset 0` makes the planner start from the small index, and filter what that gives.
  const having = (condition: SQL): SQL =>
    sql`(select * from tickets where project_id = ${projectId} and ${condition} offset 0) tickets where ${matches}`;
  const held = ticketsAmong(
    projectId,
    sql`select ticket_id, agent from work_sessions where project_id = ${projectId} and ${IS_LIVE}`,
  );
  const someWaiting = sql`array(select id from tickets where ${matches} and stage = 'open' and block_reason is null limit 100)`;
  const upstream = ticketsAmong(
    projectId,
    reachedIds(projectId, { from: someWaiting, direction: "upstream", unfinishedOnly: true }),
  );
  const moves = sql`(stage = 'merging' or (${IS_WORKABLE}) or exists (select ${LIVE_SESSION}))`;
  const lastEvent = sql`(select created_at from events
    where project_id = ${projectId} and specification_id = specifications.id order by id desc limit 1)`;
  const lease = sql`(select make_interval(secs => (settings->>'leaseSeconds')::int) from projects where id = ${projectId})`;

  const groups: Record<keyof Groups, SQL<Group>> = {
    active: groupOf(sql`agent || ' on ' || ${NUMBER}`, sql`${held} where ${matches}`),
    ready: groupOf(
      sql`${NUMBER} || ' (' || coalesce(assignee, 'anyone') || ')'`,
      sql`tickets where ${matches} and ${IS_READY}`,
    ),
    overlapping: groupOf(NUMBER, sql`tickets where ${matches} and ${IS_READY} and ${isFor(claimant)} limit ${NAMED}`),
    merging: groupOf(NUMBER, having(sql`stage = 'merging'`)),
    deferred: groupOf(
      sql`${NUMBER} || ' until ' || to_char(not_before, 'YYYY-MM-DD"T"HH24:MI:SS"Z"')`,
      sql`${having(sql`stage = 'open' and not_before > ${NOW} order by not_before`)} and ${IS_WORKABLE} limit 1`,
    ),
    blocked: groupOf(NUMBER, sql`${having(sql`block_reason is not null`)} and ${IS_NOT_ARCHIVED} limit ${NAMED}`),
    upstream: groupOf(NUMBER, isFiltered ? sql`${upstream} where ${moves} limit ${NAMED}` : sql`tickets where false`),
    planning: groupOf(
      sql`title`,
      sql`specifications where ${inScope} and status = 'planning' and ${lastEvent} > ${NOW} - ${lease}`,
    ),
  };
  const unfinished = picksTickets
    ? sql`select count(*) from tickets where ${matches} and ${isUnfinished()} and ${IS_NOT_ARCHIVED}`
    : sql`select coalesce(sum(ticket_count - completed_ticket_count), 0) from specifications where ${inScope} and status <> 'archived'`;
  return db
    .select({
      ...groups,
      unfinished: sql`(${unfinished})`.mapWith(Number),
      matchesAny: isFiltered ? sql<boolean>`exists (select from tickets where ${matches})` : sql<boolean>`true`,
    })
    .from(sql`(select) one`);
}

/** Planning this query takes far longer than running it, so the one that idle agents repeat is prepared. */
const unfiltered = statement<{ names: string[] }>()((db, { projectId, names }) =>
  surveyQuery(db, projectId, onceForQuery(names, "text[]"), {}),
);

export async function surveyBacklog(tx: Reader, filter: ReadyFilter) {
  const names = namesOf(tx.caller);
  const isFiltered = (filter.specificationId ?? filter.tags ?? filter.repository) !== undefined;
  const [row] = await (isFiltered
    ? surveyQuery(tx.db, sql`${tx.projectId}`, textArray(names), filter)
    : unfiltered(tx, { names }));
  return present(row);
}
