// The counters that stand beside the rows, worked out again after a plan changes. Completion adjusts them by one.
import { and, eq, sql } from "drizzle-orm";
import { dependencies } from "../../db/schema/index.js";
import { isAnyOf, textArray } from "../../db/statement.js";
import type { Writer } from "../core/tenant.js";

export async function recountTickets(tx: Writer, specificationId: string, epicIds: readonly string[]): Promise<void> {
  await tx.db.execute(sql`
    update epics set (ticket_count, completed_ticket_count) = (
      select count(*), count(completed_at) from tickets
      where tickets.epic_id = epics.id and tickets.project_id = epics.project_id)
    where project_id = ${tx.projectId} and id = any(${textArray(epicIds)})`);
  await tx.db.execute(sql`
    update specifications set (ticket_count, completed_ticket_count) = (
      select coalesce(sum(ticket_count), 0), coalesce(sum(completed_ticket_count), 0) from epics
      where epics.specification_id = specifications.id and epics.project_id = specifications.project_id)
    where project_id = ${tx.projectId} and id = ${specificationId}`);
}

export async function recountDependencies(tx: Writer, ticketIds: readonly string[]): Promise<void> {
  if (ticketIds.length === 0) return;
  await tx.db.execute(sql`
    update tickets set unfinished_dependencies = (
      select count(*) from dependencies
      where dependencies.ticket_id = tickets.id and dependencies.project_id = tickets.project_id and (
        select completed_at from tickets upstream
        where upstream.id = dependencies.depends_on_id and upstream.project_id = dependencies.project_id) is null)
    where project_id = ${tx.projectId} and id = any(${textArray(ticketIds)})`);
}

export async function dependentsOf(tx: Writer, ticketIds: readonly string[]): Promise<string[]> {
  const rows = await tx.db
    .selectDistinct({ id: dependencies.ticketId })
    .from(dependencies)
    .where(and(eq(dependencies.projectId, tx.projectId), isAnyOf(dependencies.dependsOnId, ticketIds)));
  return rows.map(({ id }) => id);
}
