// What a claim learns along with its ticket, so that it sends no query that would find nothing.
import type { SQL } from "drizzle-orm";
import { and, eq, sql } from "drizzle-orm";
import { tickets } from "../../db/schema/index.js";
import { statement } from "../../db/statement.js";
import { requireInside } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import type { TicketRow } from "./ticket.js";
import { noSuchTicket, numberIn, ticketColumns } from "./ticket.js";
import { dependentIds } from "./tickets-among.js";

const isOwn = (table: string): SQL =>
  sql.raw(`${table}.ticket_id = tickets.id and ${table}.project_id = tickets.project_id`);

export const claimFacts = {
  hasSessions: sql<boolean>`exists (select from work_sessions where ${isOwn("work_sessions")})`,
  hasThread: sql<boolean>`exists (select from thread_entries where ${isOwn("thread_entries")})`,
  hasDependents: sql<boolean>`exists (${dependentIds(sql`tickets.project_id`, sql`tickets.id`)})`,
};

export interface Claimable extends Record<keyof typeof claimFacts, boolean> {
  ticket: TicketRow;
}

const lookUp = (column: typeof tickets.id | typeof tickets.ticketNumber) =>
  statement<{ key: string | number }>()((db, { projectId, key }) =>
    db
      .select({ ticket: ticketColumns, ...claimFacts })
      .from(tickets)
      .where(and(eq(tickets.projectId, projectId), sql`${column} = ${key}`)),
  );

const byId = lookUp(tickets.id);
const byNumber = lookUp(tickets.ticketNumber);

export async function findClaimable(tx: Reader, reference: string, specificationId?: string): Promise<Claimable> {
  const number = numberIn(reference);
  const [found] = await (number === undefined ? byId(tx, { key: reference }) : byNumber(tx, { key: number }));
  if (!found) throw noSuchTicket(reference);
  requireInside(specificationId, found.ticket, "ticket");
  return found;
}
