// Work sessions as they are read. `lifecycle/` changes them.

import type { SQL } from "drizzle-orm";
import { and, desc, eq, getTableColumns, inArray, ne, sql } from "drizzle-orm";
import type { Page, Paging } from "../../base/page.js";
import { mapPage } from "../../base/page.js";
import type { SessionStatus } from "../../base/vocabulary.js";
import { IS_LIVE, workSessions } from "../../db/schema/index.js";
import { isAnyOf } from "../../db/statement.js";
import { lighten, notFound, queryPage, withoutNulls } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import { asReported } from "./checks.js";
import type { TicketRow } from "./ticket.js";
import { numberOf } from "./ticket.js";

const { projectId: _, status: storedStatus, ...stored } = getTableColumns(workSessions);

const status: SQL<SessionStatus> = sql`case when work_sessions.status = 'active' and not (${IS_LIVE})
  then 'expired' else work_sessions.status end`;

export const sessionColumns = { ...stored, status, storedStatus };

export interface SessionRow extends Omit<typeof workSessions.$inferSelect, "projectId"> {
  /** `active` while `status` is `expired` means that its holder may still come back. */
  storedStatus: SessionStatus;
}

/** A ticket with the session that a call speaks for. */
export interface Work {
  ticket: TicketRow;
  session: SessionRow;
}

export function presentSession(row: SessionRow) {
  const { storedStatus, principalId, endedByHolder, leaseSeconds, lapseRecorded, threadSeen, bytes, ...shown } = row;
  return withoutNulls({ ...shown, tests: row.tests.map(asReported) });
}

export type WorkSession = ReturnType<typeof presentSession>;

/** What every event about a session has in its `data`. */
export function sessionData(ticket: { ticketNumber: number }, { id, agent }: Pick<SessionRow, "id" | "agent">) {
  return { ...numberOf(ticket), sessionId: id, agent };
}

export async function getSession(tx: Reader, id: string): Promise<WorkSession> {
  const [row] = await tx.db
    .select(sessionColumns)
    .from(workSessions)
    .where(and(eq(workSessions.projectId, tx.projectId), eq(workSessions.id, id)));
  if (!row) throw notFound("work_session", id);
  return presentSession(row);
}

export type Holder = Pick<SessionRow, "id" | "ticketId" | "agent" | "principalId">;

export const holderColumns = {
  id: workSessions.id,
  ticketId: workSessions.ticketId,
  agent: workSessions.agent,
  principalId: workSessions.principalId,
};

export async function holderOf(tx: Reader, ticketId: string): Promise<Holder | undefined> {
  const [holder] = await tx.db
    .select(holderColumns)
    .from(workSessions)
    .where(and(eq(workSessions.projectId, tx.projectId), eq(workSessions.ticketId, ticketId), IS_LIVE));
  return holder;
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

interface SessionFilter extends Paging {
  specificationId?: string;
  epicId?: string;
  ticketIds?: string[];
  status?: SessionStatus[];
  exceptId?: string;
  /** The most that the page may weigh, where that is less than usual. */
  bytes?: number;
}

/** Newest first. */
export async function listSessions(tx: Reader, request: SessionFilter): Promise<Page<WorkSession>> {
  const where = and(
    eq(workSessions.projectId, tx.projectId),
    request.ticketIds && isAnyOf(workSessions.ticketId, request.ticketIds),
    sessionIsWithin(request),
    request.exceptId === undefined ? undefined : ne(workSessions.id, request.exceptId),
    request.status && inArray(status, request.status),
  );
  const order = [desc(workSessions.createdAt), desc(workSessions.id)];
  const query = tx.db
    .select(sessionColumns)
    .from(workSessions)
    .where(where)
    .orderBy(...order);
  const source = { table: workSessions, where, order, weight: workSessions.bytes };
  const paging = await lighten(tx, source, request, request.bytes);
  return mapPage(await queryPage(tx, { ...source, query }, paging), presentSession);
}
