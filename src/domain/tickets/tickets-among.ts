import { getTableColumns, type SQL, Subquery, sql } from "drizzle-orm";
import { tickets } from "../../db/schema/index.js";

/**
 * Stands in for the table `tickets`, holding only those that the rows of `wanted` name in `ticket_id`. Each is looked
 * up by itself. Given `id = any(...)`, a planner that takes the project for a small one reads all of it instead.
 */
export function ticketsAmong(projectId: SQL | string, wanted: SQL, alias = "tickets") {
  const found = sql`select * from (${wanted}) wanted, lateral (
    select *, ctid as address from tickets
    where tickets.id = wanted.ticket_id and tickets.project_id = ${projectId} limit 1) found`;
  return new Subquery(found, getTableColumns(tickets), alias);
}

export function idsIn(array: SQL): SQL {
  return sql`select distinct unnest(${array}) as ticket_id`;
}

export function dependentIds(projectId: SQL, id: SQL): SQL {
  return sql`select ticket_id from dependencies where depends_on_id = ${id} and project_id = ${projectId}`;
}
