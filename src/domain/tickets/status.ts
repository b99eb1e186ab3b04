// A status is never stored. It is worked out in the query, so a lapsed lease shows on every replica with no timer.
import { type SQL, sql } from "drizzle-orm";
import type { TicketStatus } from "../../base/vocabulary.js";
import { IS_WORKABLE, NOW } from "../../db/schema/index.js";

/** Of a row of `work_sessions`. */
export const IS_LIVE: SQL = sql`work_sessions.status = 'active' and work_sessions.lease_expires_at > ${NOW}`;

/** The rest are of a row of `tickets`. */
export const LIVE_SESSION: SQL = sql`from work_sessions
  where work_sessions.ticket_id = tickets.id and work_sessions.project_id = tickets.project_id and ${IS_LIVE}`;

export const IS_READY: SQL = sql`${IS_WORKABLE} and not exists (select ${LIVE_SESSION})`;

export const TICKET_STATUS: SQL<TicketStatus> = sql`case
  when tickets.completed_at is not null then 'done'
  when exists (select ${LIVE_SESSION}) then 'active'
  when ${IS_WORKABLE} then 'ready'
  else 'pending' end`;

export function countWith(status: TicketStatus): SQL<number> {
  return sql`count(*) filter (where ${TICKET_STATUS} = ${status})`.mapWith(Number);
}
