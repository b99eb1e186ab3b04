import { and, count, isNotNull, ne, sql } from "drizzle-orm";
import type { AnyPgColumn } from "drizzle-orm/pg-core";
import type { TicketStatus } from "../../base/vocabulary.js";
import { tickets } from "../../db/schema/index.js";
import type { Reader } from "../core/tenant.js";
import { type Epic, listEpics } from "../specifications/epic.js";
import { progressOf } from "../specifications/specification.js";
import { IS_NOT_HISTORY } from "../tickets/sources.js";
import { TICKET_STATUS } from "../tickets/status.js";
import { during, type ReportRequest, resolveScope, ticketsIn } from "./scope.js";

export interface ImplementationReport {
  /** Without the cancelled. */
  ticketCount: number;
  counts: Record<TicketStatus, number>;
  progress: number;
  /** Tickets completed a day, from the first day that had one to the last. */
  ticketsPerDay: number;
  days: { date: string; created: number; completed: number }[];
  epics: Pick<Epic, "id" | "title" | "status" | "progress" | "ticketCount" | "completedTicketCount">[];
  nextOffset?: number;
}

const DAY_MS = 86_400_000;

export async function implementationReport(tx: Reader, request: ReportRequest): Promise<ImplementationReport> {
  const scope = await resolveScope(tx, request);
  const perDay = (column: AnyPgColumn) =>
    tx.db
      .select({ date: sql<string>`to_char(${column}, 'YYYY-MM-DD')`, count: count() })
      .from(tickets)
      .where(
        and(
          ticketsIn(tx, scope),
          isNotNull(column),
          ne(tickets.stage, "cancelled"),
          IS_NOT_HISTORY,
          during(column, request),
        ),
      )
      .groupBy(sql`1`)
      .orderBy(sql`1`);
  const [byStatus, created, completed, epics] = await Promise.all([
    tx.db.select({ status: TICKET_STATUS, count: count() }).from(tickets).where(ticketsIn(tx, scope)).groupBy(sql`1`),
    perDay(tickets.createdAt),
    perDay(tickets.completedAt),
    listEpics(tx, { ...scope, limit: request.limit, offset: request.offset }),
  ]);

  const counts = { pending: 0, ready: 0, active: 0, merging: 0, done: 0, cancelled: 0 };
  for (const row of byStatus) counts[row.status] = row.count;
  const sum = (rows: { count: number }[]): number => rows.reduce((total, row) => total + row.count, 0);
  const on = (rows: typeof created, date: string): number => rows.find((row) => row.date === date)?.count ?? 0;
  const dates = [...new Set([...created, ...completed].map(({ date }) => date))].sort();
  const first = completed.at(0);
  const last = completed.at(-1);
  const span = first && last ? (Date.parse(last.date) - Date.parse(first.date)) / DAY_MS + 1 : 1;
  const ticketCount = sum(byStatus) - counts.cancelled;
  return {
    ticketCount,
    counts,
    progress: progressOf({ ticketCount, completedTicketCount: counts.done }),
    ticketsPerDay: Math.round((10 * sum(completed)) / span) / 10,
    days: dates.map((date) => ({ date, created: on(created, date), completed: on(completed, date) })),
    epics: epics.items.map(({ id, title, status, progress, ticketCount, completedTicketCount }) => ({
      id,
      title,
      status,
      progress,
      ticketCount,
      completedTicketCount,
    })),
    nextOffset: epics.nextOffset,
  };
}
