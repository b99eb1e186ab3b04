// A status is never stored. It is worked out in the query, so a lapsed lease shows on every replica with no timer.
// Each of these is about a row of `tickets`.

import type { SQL } from "drizzle-orm";
import { sql } from "drizzle-orm";
import type { TicketStatus } from "../../base/vocabulary.js";
import { CLOSED } from "../../base/vocabulary.js";
import { IS_LIVE, IS_WORKABLE, NOW } from "../../db/schema/index.js";

export const LIVE_SESSION: SQL = sql`from work_sessions
  where work_sessions.ticket_id = tickets.id and work_sessions.project_id = tickets.project_id and ${IS_LIVE}`;

const IS_DUE: SQL = sql`(tickets.not_before is null or tickets.not_before <= ${NOW})`;

export const IS_READY: SQL = sql`${IS_WORKABLE} and ${IS_DUE} and not exists (select ${LIVE_SESSION})`;

export const TICKET_STATUS: SQL<TicketStatus> = sql`case
  when tickets.stage <> 'open' then tickets.stage
  when exists (select ${LIVE_SESSION}) then 'active'
  when ${IS_WORKABLE} and ${IS_DUE} then 'ready'
  else 'pending' end`;

/** Of a row of `tickets` under any name. */
export function isUnfinished(table = "tickets"): SQL {
  return sql.raw(`${table}.stage not in (${CLOSED.map((stage) => `'${stage}'`)})`);
}

/** The `blockReason` of a ticket that was set aside until an admin decides on its proposal. It is no question. */
export const AWAITS_APPROVAL = "Its API change breaks clients, and waits for an admin to approve or decline it.";

export const IS_AWAITING_APPROVAL: SQL = sql`(tickets.question_id is null and tickets.block_reason = ${AWAITS_APPROVAL})`;

export const IS_NOT_ARCHIVED: SQL = sql`(select status from specifications
  where specifications.project_id = tickets.project_id and specifications.id = tickets.specification_id) <> 'archived'`;

/** It has one of these tags, in any case. */
export function hasAnyTag(tags: SQL): SQL {
  return sql`lower(tickets.tags::text)::text[] && lower(${tags}::text)::text[]`;
}
