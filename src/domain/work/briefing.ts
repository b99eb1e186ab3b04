// What an agent needs beside the ticket itself, so that it can start without another call.
import type { SQL } from "drizzle-orm";
import { ne, sql } from "drizzle-orm";
import { MAX_PAGE } from "../../base/fields.js";
import { LIMITS } from "../../base/limits.js";
import { unique } from "../../base/lists.js";
import { isClosed } from "../../base/vocabulary.js";
import type { Discovery } from "../../db/schema/index.js";
import { tickets } from "../../db/schema/index.js";
import { onceForQuery, statement } from "../../db/statement.js";
import { withoutNulls } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import type { Blueprint } from "../specifications/blueprint.js";
import { listBlueprints } from "../specifications/blueprint.js";
import type { Epic } from "../specifications/epic.js";
import { parentsOfHeld } from "../specifications/epic.js";
import type { Specification } from "../specifications/specification.js";
import type { Claimable } from "../tickets/claim-facts.js";
import { plannedPathsOf } from "../tickets/parts.js";
import type { SessionRow, WorkSession } from "../tickets/session.js";
import { listSessions } from "../tickets/session.js";
import type { Entry } from "../tickets/thread.js";
import { latestEntries, lineageOf } from "../tickets/thread.js";
import type { TicketBrief, TicketRow } from "../tickets/ticket.js";
import { briefOf, ticketBrief } from "../tickets/ticket.js";
import { dependentIds, idsIn, ticketsAmong } from "../tickets/tickets-among.js";

/** A file such as package.json is shared by thousands of tickets; a few of them say as much as all. */
const SHARERS_PER_PATH = sql.raw("10");
const MOST_SHARERS = 20;
const MOST_DEPENDENCIES = sql.raw("100");
const MOST_DISCOVERIES = sql.raw("50");
const MOST_DEPENDENTS = sql.raw(String(LIMITS.listItems));
/** The newest attempts, and at least one, so that a long history leaves room for the ticket. */
const ATTEMPTS_SHOWN = { limit: 10, offset: 0, bytes: 12_000 };

export interface RelatedTicket extends TicketBrief {
  relation: "dependency" | "shared_files";
  summary?: string;
  branch?: string;
  commit?: string;
}

export interface Briefing {
  epic: Epic;
  specification: Specification;
  dependencies: { blockedBy: TicketBrief[]; blocks: TicketBrief[] };
  relatedTickets: RelatedTicket[];
  /** Oldest first. `earlierAttempts` counts those before them. */
  previousAttempts: WorkSession[];
  earlierAttempts?: number;
  /** Its latest entries, oldest first. */
  thread: Entry[];
  relatedDiscoveries: Discovery[];
  blueprints: Blueprint[];
}

type Neighbourhood = { id: string; dependsOn: string[]; paths: string[] };

/** The ticket's dependencies, and some of the tickets at each of its paths. */
function neighbourIds(
  { projectId, dependsOn, paths }: Record<"projectId" | "dependsOn" | "paths", SQL>,
  origins: SQL,
): SQL {
  return idsIn(sql`${onceForQuery(dependsOn, "text[]")} || array(
    select found.ticket_id from unnest(${onceForQuery(paths, "text[]")}) as wanted(path), lateral (
    select ticket_id from ticket_paths
    where ticket_paths.path = wanted.path and project_id = ${projectId} and origin in ${origins}
    limit ${SHARERS_PER_PATH}) found)`);
}

const waitingFor = statement<{ id: string }>()((db, { projectId, id }) =>
  db
    .select(ticketBrief)
    .from(ticketsAmong(projectId, dependentIds(projectId, id)))
    .orderBy(sql`ticket_number limit ${MOST_DEPENDENTS}`),
);

type Outcome = Pick<SessionRow, "summary" | "branch" | "commit">;

const relatedTo = statement<Neighbourhood>()((db, value) => {
  const isDependency = sql<boolean>`tickets.id = any(${onceForQuery(value.dependsOn, "text[]")})`;
  return db
    .select({
      ...ticketBrief,
      isDependency,
      outcome: sql<Outcome | null>`(select json_build_object('summary', summary, 'branch', branch, 'commit', commit)
        from work_sessions where work_sessions.ticket_id = tickets.id and work_sessions.project_id = tickets.project_id
          and work_sessions.status = 'completed' and tickets.stage in ('merging', 'done')
        order by work_sessions.created_at desc limit 1)`,
    })
    .from(ticketsAmong(value.projectId, neighbourIds(value, sql`('planned', 'recorded')`)))
    .where(ne(tickets.id, value.id))
    .orderBy(sql`${isDependency} desc, ticket_number limit ${MOST_DEPENDENCIES}`);
});

// `offset 0` keeps the lookup by ticket, as in `ticketsAmong`.
const discoveriesNear = statement<Neighbourhood>()((db, value) =>
  db
    .select({ discovery: sql<Discovery>`discovery` })
    .from(sql`(${neighbourIds(value, sql`('discovered')`)}) near, lateral (
      select discoveries, updated_at from work_sessions
      where work_sessions.ticket_id = near.ticket_id and project_id = ${value.projectId} offset 0) found,
      jsonb_array_elements(discoveries) with ordinality as each(discovery, n)`)
    .where(sql`near.ticket_id <> ${value.id} and (near.ticket_id = any(${onceForQuery(value.dependsOn, "text[]")})
      or discovery->'files' = '[]' or discovery->'files' ?| ${onceForQuery(value.paths, "text[]")})`)
    .orderBy(sql`updated_at desc, n limit ${MOST_DISCOVERIES}`),
);

export function subjectPathsOf(ticket: TicketRow): string[] {
  return unique([...plannedPathsOf(ticket), ...ticket.contracts.map(({ path }) => path)]);
}

export async function briefingFor(tx: Reader, found: Claimable, sessionId: string): Promise<Briefing> {
  const { ticket, hasDependents, hasSessions, hasThread } = found;
  const { id, dependsOn, blueprintIds } = ticket;
  const paths = subjectPathsOf(ticket);
  const isAlone = dependsOn.length === 0 && paths.length === 0;
  const isPart = ticket.ancestors.length > 0;
  const [parents, blocks, attempts, thread, related, nearby, blueprints] = await Promise.all([
    parentsOfHeld(tx, ticket.epicId),
    hasDependents ? waitingFor(tx, { id }) : [],
    hasSessions || isPart
      ? listSessions(tx, { ...ATTEMPTS_SHOWN, ticketIds: lineageOf(ticket), exceptId: sessionId })
      : { items: [], total: 0 },
    hasThread || isPart ? latestEntries(tx, ticket) : [],
    isAlone ? [] : relatedTo(tx, { id, dependsOn, paths }),
    isAlone ? [] : discoveriesNear(tx, { id, dependsOn, paths }),
    blueprintIds.length === 0 ? { items: [] } : listBlueprints(tx, { ids: blueprintIds, limit: MAX_PAGE, offset: 0 }),
  ]);

  const relatedTickets = related.map(({ outcome, isDependency, ...brief }): RelatedTicket => {
    return { ...brief, relation: isDependency ? "dependency" : "shared_files", ...(outcome && withoutNulls(outcome)) };
  });
  const upstream = relatedTickets.filter(({ relation }) => relation === "dependency");
  return {
    ...parents,
    // Empty at a claim. By the time that a session is resumed, a dependency may have been reopened.
    dependencies: { blockedBy: upstream.filter((each) => !isClosed(each)).map(briefOf), blocks },
    relatedTickets: relatedTickets.slice(0, upstream.length + MOST_SHARERS),
    previousAttempts: attempts.items.toReversed(),
    earlierAttempts: attempts.total - attempts.items.length || undefined,
    thread,
    relatedDiscoveries: [...ticket.discoveries, ...nearby.map(({ discovery }) => discovery)],
    blueprints: blueprints.items,
  };
}
