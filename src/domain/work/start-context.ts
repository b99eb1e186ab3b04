import { asc, desc, ne, type SQL, sql } from "drizzle-orm";
import { MAX_PAGE } from "../../base/fields.js";
import { type Discovery, tickets, type workSessions } from "../../db/schema/index.js";
import { statement, unseen } from "../../db/statement.js";
import { withoutNulls } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import { type Blueprint, listBlueprints } from "../specifications/blueprint.js";
import { type Epic, getEpic } from "../specifications/epic.js";
import { getSpecification, type Specification } from "../specifications/specification.js";
import { plannedPathsOf, unique } from "../tickets/parts.js";
import { type TicketBrief, type TicketRow, ticketBrief } from "../tickets/ticket.js";
import { dependentIds, idsIn, ticketsAmong } from "../tickets/tickets-among.js";
import { presentSession, sessionsOfTicket, type WorkSession } from "./session.js";

/** A file such as package.json is shared by thousands of tickets; a few of them say as much as all. */
const SHARERS_PER_PATH = sql.raw("10");
const MOST_SHARERS = 20;
const MOST_DISCOVERIES = 50;

export interface RelatedTicket extends TicketBrief {
  relation: "dependency" | "shared_files";
  summary?: string;
  branch?: string;
  commit?: string;
}

export interface StartContext {
  epic: Epic;
  specification: Specification;
  dependencies: { blockedBy: TicketBrief[]; blocks: TicketBrief[] };
  relatedTickets: RelatedTicket[];
  previousAttempts: WorkSession[];
  relatedDiscoveries: Discovery[];
  blueprints: Blueprint[];
}

type Neighbourhood = { id: string; dependsOn: string[]; paths: string[] };

/** The ticket's dependencies, and some of the tickets at each of its paths. */
function neighbourIds(
  { projectId, dependsOn, paths }: Record<"projectId" | "dependsOn" | "paths", SQL>,
  origins: SQL,
): SQL {
  return idsIn(sql`${unseen(dependsOn, "text[]")} || array(
    select found.ticket_id from unnest(${unseen(paths, "text[]")}) as wanted(path), lateral (
    select ticket_id from ticket_paths
    where ticket_paths.path = wanted.path and project_id = ${projectId} and origin in ${origins}
    limit ${SHARERS_PER_PATH}) found)`);
}

const waitingFor = statement<{ id: string }>()((db, { projectId, id }) =>
  db
    .select(ticketBrief)
    .from(ticketsAmong(projectId, dependentIds(projectId, id)))
    .orderBy(asc(tickets.ticketNumber)),
);

type Outcome = Pick<typeof workSessions.$inferSelect, "summary" | "branch" | "commit">;

const relatedTo = statement<Neighbourhood>()((db, value) =>
  db
    .select({
      ...ticketBrief,
      outcome: sql<Outcome | null>`(select json_build_object('summary', summary, 'branch', branch, 'commit', commit)
        from work_sessions where work_sessions.ticket_id = tickets.id and work_sessions.project_id = tickets.project_id
          and work_sessions.status = 'completed' and tickets.completed_at is not null
        order by work_sessions.created_at desc limit 1)`,
    })
    .from(ticketsAmong(value.projectId, neighbourIds(value, sql`('planned', 'recorded')`)))
    .where(ne(tickets.id, value.id))
    .orderBy(asc(tickets.ticketNumber)),
);

// `offset 0` keeps the lookup by ticket, as in `ticketsAmong`.
const discoveriesNear = statement<Neighbourhood>()((db, value) =>
  db
    .select({ discoveries: sql<Discovery[]>`discoveries` })
    .from(sql`(${neighbourIds(value, sql`('discovered')`)}) near, lateral (
      select discoveries, updated_at from work_sessions
      where work_sessions.ticket_id = near.ticket_id and project_id = ${value.projectId} offset 0) found`)
    .where(sql`near.ticket_id <> ${value.id} and discoveries <> '[]'`)
    .orderBy(desc(sql`updated_at`)),
);

export function subjectPathsOf(ticket: TicketRow): string[] {
  return unique([...plannedPathsOf(ticket), ...ticket.contracts.map(({ path }) => path)]);
}

/** What an agent needs beside the ticket itself, so that it can start without another call. */
export async function startContext(tx: Reader, ticket: TicketRow, sessionId: string): Promise<StartContext> {
  const { id, dependsOn, blueprintIds } = ticket;
  const paths = subjectPathsOf(ticket);
  const isAlone = dependsOn.length === 0 && paths.length === 0;
  const [epic, specification, blocks, sessions, related, nearby, blueprints] = await Promise.all([
    getEpic(tx, ticket.epicId),
    getSpecification(tx, ticket.specificationId),
    waitingFor(tx, { id }),
    sessionsOfTicket(tx, { ticketId: id }),
    isAlone ? [] : relatedTo(tx, { id, dependsOn, paths }),
    isAlone ? [] : discoveriesNear(tx, { id, dependsOn, paths }),
    blueprintIds.length === 0 ? { items: [] } : listBlueprints(tx, { ids: blueprintIds, limit: MAX_PAGE, offset: 0 }),
  ]);

  const upstream = new Set(dependsOn);
  const relatedTickets = related.map(({ outcome, ...brief }): RelatedTicket => {
    const relation = upstream.has(brief.id) ? "dependency" : "shared_files";
    return { ...brief, relation, ...(outcome && withoutNulls(outcome)) };
  });
  const concernsUs = ({ ticketId, files }: Discovery): boolean =>
    upstream.has(ticketId) || files.length === 0 || files.some((file) => paths.includes(file));
  const discoveries = nearby.flatMap((session) => session.discoveries).filter(concernsUs);
  return {
    epic,
    specification,
    // Only a ticket whose dependencies are all done can be claimed.
    dependencies: { blockedBy: [], blocks },
    relatedTickets: [
      ...relatedTickets.filter(({ relation }) => relation === "dependency"),
      ...relatedTickets.filter(({ relation }) => relation === "shared_files").slice(0, MOST_SHARERS),
    ],
    previousAttempts: sessions.filter((session) => session.id !== sessionId).map(presentSession),
    relatedDiscoveries: [...ticket.discoveries, ...discoveries.slice(0, MOST_DISCOVERIES)],
    blueprints: blueprints.items,
  };
}
