import { and, asc, desc, eq, getTableColumns, gt, type SQL } from "drizzle-orm";
import { mapPage, type Page, type Paging } from "../../base/page.js";
import { events } from "../../db/schema/index.js";
import { queryPage, withoutNulls } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";

const { projectId: _, ...eventColumns } = getTableColumns(events);

export { eventColumns };

type EventRow = Omit<typeof events.$inferSelect, "projectId">;

/** Events about what only an admin may list. */
const ADMINS_ONLY = /^(token|member|client|webhook)\./;

export function presentEvent(row: EventRow) {
  return withoutNulls({ ...row, data: row.data ?? {} });
}

/** Others still get the event, so that ids and counts are the same for everyone. */
function shownTo({ caller }: Reader): (row: EventRow) => Event {
  return (row) => {
    if (caller.role === "admin" || !ADMINS_ONLY.test(row.type)) return presentEvent(row);
    const [what, done] = row.type.split(".");
    return presentEvent({ ...row, summary: `A ${what} was ${done}`, data: {}, entityId: null });
  };
}

export type Event = ReturnType<typeof presentEvent>;

export interface EventFeed {
  items: Event[];
  /** Pass it as `after` to read on. */
  cursor: number;
  /** The id of the project's newest event. */
  latest: number;
}

export async function eventsAfter(tx: Reader, after: number, limit: number): Promise<EventFeed> {
  const inProject = eq(events.projectId, tx.projectId);
  const [rows, [newest]] = await Promise.all([
    tx.db
      .select(eventColumns)
      .from(events)
      .where(and(inProject, gt(events.id, after)))
      .orderBy(asc(events.id))
      .limit(limit),
    tx.db.select({ id: events.id }).from(events).where(inProject).orderBy(desc(events.id)).limit(1),
  ]);
  return { items: rows.map(shownTo(tx)), cursor: rows.at(-1)?.id ?? after, latest: newest?.id ?? 0 };
}

export async function newestEvents(tx: Reader, filter: SQL | undefined, paging: Paging): Promise<Page<Event>> {
  const where = and(eq(events.projectId, tx.projectId), filter);
  const query = tx.db.select(eventColumns).from(events).where(where).orderBy(desc(events.id));
  return mapPage(await queryPage(tx, { table: events, where, query }, paging), shownTo(tx));
}
