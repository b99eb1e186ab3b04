import { and, asc, eq, getTableColumns, inArray, type SQL, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { mapPage, type Page, type Paging } from "../../base/page.js";
import type { EpicStatus } from "../../base/vocabulary.js";
import { epics, IS_LIVE, specifications } from "../../db/schema/index.js";
import { eqIfGiven, statement } from "../../db/statement.js";
import { notFound, queryPage, requireInside, withoutNulls } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import type { Specification } from "./specification.js";
import { presentSpecification, progressOf } from "./specification.js";

const status: SQL<EpicStatus> = sql`case
  when epics.ticket_count + epics.cancelled_ticket_count > 0 and epics.completed_ticket_count = epics.ticket_count then 'completed'
  when epics.completed_ticket_count > 0 or exists (
    select from work_sessions
    where work_sessions.project_id = epics.project_id and ${IS_LIVE} and epics.id = (
      select epic_id from tickets where tickets.id = work_sessions.ticket_id and tickets.project_id = epics.project_id)
  ) then 'in_progress'
  else 'todo' end`;

const { projectId: _, position: __, ...stored } = getTableColumns(epics);
const columns = { ...stored, status };

function presentEpic(row: Pick<typeof epics.$inferSelect, keyof typeof stored> & { status: EpicStatus }) {
  return withoutNulls({ ...row, progress: progressOf(row) });
}

export type Epic = ReturnType<typeof presentEpic>;

const byId = statement<{ id: string }>()((db, { projectId, id }) =>
  db
    .select(columns)
    .from(epics)
    .where(and(eq(epics.projectId, projectId), eq(epics.id, id))),
);

export async function getEpic(tx: Reader, id: string, specificationId?: string): Promise<Epic> {
  const [row] = await byId(tx, { id });
  if (!row) throw notFound("epic", id);
  requireInside(specificationId, row, "epic");
  return presentEpic(row);
}

const withSpecification = statement<{ id: string }>()((db, { projectId, id }) =>
  db
    .select({ epic: stored, specification: getTableColumns(specifications) })
    .from(epics)
    .innerJoin(
      specifications,
      and(eq(specifications.projectId, projectId), eq(specifications.id, epics.specificationId)),
    )
    .where(and(eq(epics.projectId, projectId), eq(epics.id, id))),
);

/** The epic of a ticket that someone holds, and its specification, in one query. */
export async function parentsOfHeld(tx: Reader, epicId: string): Promise<{ epic: Epic; specification: Specification }> {
  const { epic, specification } = present((await withSpecification(tx, { id: epicId }))[0]);
  return { epic: presentEpic({ ...epic, status: "in_progress" }), specification: presentSpecification(specification) };
}

export async function listEpics(
  tx: Reader,
  request: Paging & { specificationId?: string; epicId?: string; status?: EpicStatus[] },
): Promise<Page<Epic>> {
  const where = and(
    eq(epics.projectId, tx.projectId),
    eqIfGiven(epics.specificationId, request.specificationId),
    eqIfGiven(epics.id, request.epicId),
    request.status && inArray(status, request.status),
  );
  const query = tx.db
    .select(columns)
    .from(epics)
    .where(where)
    .orderBy(asc(epics.createdAt), asc(epics.position), asc(epics.id));
  return mapPage(await queryPage(tx, { table: epics, where, query }, request), presentEpic);
}
