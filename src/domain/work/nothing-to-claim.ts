// Why a claim found nothing. Idle agents ask again and again, so without a filter none of this reads the backlog: the
// counts come from the specifications, and the rest from small indexes.
import type { SQL } from "drizzle-orm";
import { and, eq, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import { shortened } from "../../base/text.js";
import { IS_LIVE, IS_WORKABLE, NOW, specifications, tickets } from "../../db/schema/index.js";
import { eqIfGiven, textArray } from "../../db/statement.js";
import type { Reader } from "../core/tenant.js";
import { reachedIds } from "../graph/load-graph.js";
import { requireParents } from "../tickets/find-tickets.js";
import type { ReadyFilter } from "../tickets/ready-tickets.js";
import { isFor, namesOf } from "../tickets/ready-tickets.js";
import { hasAnyTag, IS_NOT_ARCHIVED, IS_READY, isUnfinished, LIVE_SESSION } from "../tickets/status.js";
import { ticketsAmong } from "../tickets/tickets-among.js";

const NAMED = sql.raw("3");

export interface NothingToClaim {
  ticket: null;
  /** `wait` while anything could become ready without a person. */
  next: "wait" | "stop";
  reason: string;
  remaining: { pending: number; active: number; ready: number; merging?: number };
}

interface Group {
  count: number;
  /** The first few, in words. */
  names: string[];
}

type Groups = Record<
  "active" | "ready" | "overlapping" | "merging" | "deferred" | "blocked" | "upstream" | "planning",
  Group
>;

const NUMBER = sql`'#' || tickets.ticket_number`;

function groupOf(name: SQL, from: SQL): SQL<Group> {
  return sql<Group>`(select json_build_object('count', count(*), 'names', coalesce((array_agg(name))[1:${NAMED}], '{}'))
    from (select ${name} as name from ${from}) found)`;
}

async function survey(tx: Reader, { specificationId, tags, repository }: ReadyFilter) {
  const { projectId } = tx;
  const matches = and(
    eq(tickets.projectId, projectId),
    eqIfGiven(tickets.specificationId, specificationId),
    eqIfGiven(tickets.repository, repository),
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
    overlapping: groupOf(
      NUMBER,
      sql`tickets where ${matches} and ${IS_READY} and ${isFor(textArray(namesOf(tx.caller)))} limit ${NAMED}`,
    ),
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
  const [row] = await tx.db
    .select({
      ...groups,
      unfinished: sql`(${unfinished})`.mapWith(Number),
      matchesAny: isFiltered ? sql<boolean>`exists (select from tickets where ${matches})` : sql<boolean>`true`,
    })
    .from(sql`(select) one`);
  return present(row);
}

/** The first of these that has a ticket is what the caller waits for. */
const WORTH_WAITING: [keyof Groups, (names: string) => string][] = [
  [
    "overlapping",
    (names) =>
      `Each ready ticket (${names}) would change a file or contract that an active or merging ticket is changing.`,
  ],
  ["active", (names) => `No ticket is ready while others are being worked on: ${names}.`],
  ["merging", (names) => `No ticket is ready until a merge: ${names}.`],
  ["deferred", (names) => `The next ticket is deferred: ${names}.`],
  ["upstream", (names) => `These tickets wait for others, outside your filter: ${names}.`],
  ["planning", (names) => `A plan is still being written: ${names}.`],
];

export async function nothingToClaim(tx: Reader, filter: ReadyFilter): Promise<NothingToClaim> {
  const [found] = await Promise.all([survey(tx, filter), requireParents(tx, filter)]);
  const { unfinished, matchesAny, active, ready, merging, blocked } = found;
  const pending = unfinished - active.count - ready.count - merging.count;
  const remaining = { pending, active: active.count, ready: ready.count, merging: merging.count || undefined };
  const list = ({ names }: Group): string => names.join(", ");
  const answer = (next: NothingToClaim["next"], reason: string): NothingToClaim => ({
    ticket: null,
    next,
    reason,
    remaining,
  });
  const wait = `Wait: call again with waitSeconds: ${LIMITS.waitSeconds}.`;

  for (const [group, explain] of WORTH_WAITING) {
    if (found[group].count === 0) continue;
    const holders = group === "overlapping" && active.count > 0 ? ` At work: ${list(active)}.` : "";
    return answer("wait", `${explain(list(found[group]))}${holders} ${wait}`);
  }
  if (!matchesAny) {
    const { specificationId, tags, repository } = filter;
    const named = shortened(JSON.stringify({ specificationId, tags, repository }), 300);
    return answer(
      "stop",
      `No ticket at all matches the filter ${named}. Stop, or check its spelling and call without it.`,
    );
  }
  const assigned = `The ready tickets are assigned to others: ${list(ready)}.`;
  if (ready.count > 0) return pending > 0 ? answer("wait", `${assigned} ${wait}`) : answer("stop", `${assigned} Stop.`);
  if (blocked.count > 0) {
    const reason = `What is left is blocked, and waits for a person: ${list(blocked)}. Stop, and tell the user. get_blocked_tickets says why.`;
    return answer("stop", reason);
  }
  if (pending > 0) {
    return answer(
      "stop",
      "The tickets that are left are blocked, or their plan is not complete. Stop. get_blocked_tickets says why.",
    );
  }
  return answer(
    "stop",
    `No unfinished ticket is left${filter.tags ? " with these tags" : ""}. Stop: new work has to be planned first.`,
  );
}
