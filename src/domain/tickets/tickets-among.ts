import { and, eq, getTableColumns, type SQL, Subquery, sql } from "drizzle-orm";
import { tickets } from "../../db/schema/index.js";
import type { Scope } from "../../db/statement.js";

/** A query that stands in for the table `tickets`, under that name unless it is given another. */
export function asTickets(query: SQL, alias = "tickets") {
  return new Subquery(query, getTableColumns(tickets), alias);
}

/**
 * The tickets that the rows of `wanted` name in `ticket_id`, each looked up by itself. Given `id = any(...)`, a planner
 * that takes the project for a small one reads all of it instead.
 */
export function ticketsAmong(projectId: SQL | string, wanted: SQL, alias?: string) {
  const found = sql`select * from (${wanted}) wanted, lateral (
    select *, ctid as address from tickets
    where tickets.id = wanted.ticket_id and tickets.project_id = ${projectId} limit 1) found`;
  return asTickets(found, alias);
}

/** For an update of the same tickets. It matches by ctid: joining on id lets the planner scan the project's tickets. */
export function isAmong(projectId: SQL | string, wanted: SQL): SQL {
  return sql`tickets.ctid = any(array(select address from ${ticketsAmong(projectId, wanted, "among")}))`;
}

export function isTicket(tx: Scope, id: string): SQL | undefined {
  return and(eq(tickets.projectId, tx.projectId), eq(tickets.id, id));
}

export function idsIn(array: SQL): SQL {
  return sql`select distinct unnest(${array}) as ticket_id`;
}

export function dependentIds(projectId: SQL | string, id: SQL | string): SQL {
  return sql`select ticket_id from dependencies where depends_on_id = ${id} and project_id = ${projectId}`;
}

export function inSpecification(tx: Scope, specificationId: string): SQL | undefined {
  return and(eq(tickets.projectId, tx.projectId), eq(tickets.specificationId, specificationId));
}
