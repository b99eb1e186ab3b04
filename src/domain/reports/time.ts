import { and, asc, eq, type SQL, sql } from "drizzle-orm";
import { epics, IS_LIVE, NOW, tickets, workSessions } from "../../db/schema/index.js";
import { queryPage } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import { MINUTES } from "../graph/load-graph.js";
import { type TicketBrief, ticketBrief } from "../tickets/ticket.js";
import { during, type ReportRequest, resolveScope, ticketsIn } from "./scope.js";

interface Minutes {
  estimatedMinutes: number;
  actualMinutes: number;
}

export interface TimeReport extends Minutes {
  epics: (Minutes & { id: string; title: string })[];
  tickets: (Minutes & TicketBrief)[];
  total: number;
  nextOffset?: number;
}

/** A cancelled ticket keeps the time that was spent on it, and needs no more. */
const ESTIMATE = sql`case when tickets.stage = 'cancelled' then 0 else ${MINUTES} end`;

const rounded = (minutes: SQL): SQL<number> => sql`round((${minutes})::numeric, 2)`.mapWith(Number);

export async function timeReport(tx: Reader, request: ReportRequest): Promise<TimeReport> {
  const where = ticketsIn(tx, await resolveScope(tx, request));
  // A session that lapsed counts up to its last call, not to the end of its lease.
  const actual = sql`(
    select coalesce(sum(extract(epoch from
      case when ${IS_LIVE} then ${NOW} else work_sessions.updated_at end - work_sessions.created_at)), 0) / 60
    from work_sessions where work_sessions.ticket_id = tickets.id and work_sessions.project_id = tickets.project_id
      and ${during(workSessions.createdAt, request) ?? sql`true`})`;
  const query = tx.db
    .select({ ...ticketBrief, estimatedMinutes: rounded(ESTIMATE), actualMinutes: rounded(actual) })
    .from(tickets)
    .where(where)
    .orderBy(asc(tickets.ticketNumber));
  const [byEpic, { items, total, nextOffset }] = await Promise.all([
    tx.db
      .select({
        id: epics.id,
        title: epics.title,
        estimatedMinutes: rounded(sql`sum(${ESTIMATE})`),
        actualMinutes: rounded(sql`sum(${actual})`),
      })
      .from(tickets)
      .innerJoin(epics, and(eq(epics.projectId, tickets.projectId), eq(epics.id, tickets.epicId)))
      .where(where)
      .groupBy(epics.projectId, epics.id)
      .orderBy(asc(epics.createdAt), asc(epics.position), asc(epics.id)),
    queryPage(tx, { table: tickets, where, query }, request),
  ]);
  const sum = (field: keyof Minutes): number =>
    Math.round(100 * byEpic.reduce((all, epic) => all + epic[field], 0)) / 100;
  return {
    estimatedMinutes: sum("estimatedMinutes"),
    actualMinutes: sum("actualMinutes"),
    epics: byEpic,
    tickets: items,
    total,
    nextOffset,
  };
}
