import { and, asc, desc, eq, getTableColumns, inArray, type SQL, sql } from "drizzle-orm";
import { mapPage, type Page, type Paging } from "../../base/page.js";
import type { SessionStatus } from "../../base/vocabulary.js";
import { NOW, workSessions } from "../../db/schema/index.js";
import { eqIfGiven, statement, unseen } from "../../db/statement.js";
import { notFound, queryPage, withoutNulls } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import { IS_LIVE } from "../tickets/status.js";

const { projectId: _, status: storedStatus, ...stored } = getTableColumns(workSessions);

const status: SQL<SessionStatus> = sql`case when work_sessions.status = 'active' and not (${IS_LIVE})
  then 'expired' else work_sessions.status end`;

export const sessionColumns = { ...stored, status, storedStatus };

export interface SessionRow extends Omit<typeof workSessions.$inferSelect, "projectId"> {
  /** `active` while `status` is `expired` means that nobody has claimed or edited the ticket since the lapse. */
  storedStatus: SessionStatus;
}

export function presentSession({ storedStatus: _, tokenId: __, endedByHolder: ___, ...row }: SessionRow) {
  return withoutNulls(row);
}

export type WorkSession = ReturnType<typeof presentSession>;

export function leaseOf(seconds: SQL): SQL {
  return sql`${NOW} + make_interval(secs => ${seconds})`;
}

/** Oldest first. */
export const sessionsOfTicket = statement<{ ticketId: string }>()((db, { projectId, ticketId }) =>
  db
    .select(sessionColumns)
    .from(workSessions)
    .where(and(eq(workSessions.projectId, projectId), eq(workSessions.ticketId, ticketId)))
    .orderBy(asc(workSessions.createdAt)),
);

/** Takes away a lapsed holder's right to come back. The caller knows that these tickets have no live session. */
export const supersedeLapsedSessions = statement<{ ticketIds: string[] }>()((db, { projectId, ticketIds }) =>
  db
    .update(workSessions)
    .set({ status: "expired", updatedAt: workSessions.updatedAt })
    .where(
      and(
        eq(workSessions.projectId, projectId),
        sql`${workSessions.ticketId} = any(${unseen(ticketIds, "text[]")}) and work_sessions.status = 'active'`,
      ),
    ),
);

export async function getSession(tx: Reader, id: string): Promise<WorkSession> {
  const [row] = await tx.db
    .select(sessionColumns)
    .from(workSessions)
    .where(and(eq(workSessions.projectId, tx.projectId), eq(workSessions.id, id)));
  if (!row) throw notFound("work_session", id);
  return presentSession(row);
}

/** Of a row of `work_sessions`: its ticket is in this specification and this epic, where given. */
export function sessionIsWithin({
  specificationId,
  epicId,
}: {
  specificationId?: string;
  epicId?: string;
}): SQL | undefined {
  if (specificationId === undefined && epicId === undefined) return undefined;
  const parent =
    epicId === undefined ? sql`tickets.specification_id = ${specificationId}` : sql`tickets.epic_id = ${epicId}`;
  return sql`exists (select from tickets
    where tickets.id = work_sessions.ticket_id and tickets.project_id = work_sessions.project_id and ${parent})`;
}

/** Newest first. */
export async function listSessions(
  tx: Reader,
  request: Paging & { specificationId?: string; epicId?: string; ticketId?: string; status?: SessionStatus[] },
): Promise<Page<WorkSession>> {
  const where = and(
    eq(workSessions.projectId, tx.projectId),
    eqIfGiven(workSessions.ticketId, request.ticketId),
    sessionIsWithin(request),
    request.status && inArray(status, request.status),
  );
  const query = tx.db
    .select(sessionColumns)
    .from(workSessions)
    .where(where)
    .orderBy(desc(workSessions.createdAt), desc(workSessions.id));
  return mapPage(await queryPage(tx, { table: workSessions, where, query }, request), presentSession);
}
