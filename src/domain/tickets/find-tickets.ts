import { and, asc, count, desc, eq, inArray, isNotNull, type SQL, sql } from "drizzle-orm";
import { type Page, type Paging, pageOf } from "../../base/page.js";
import type { Complexity, Priority, TicketStatus } from "../../base/vocabulary.js";
import { tickets } from "../../db/schema/index.js";
import { eqIfGiven, textArray } from "../../db/statement.js";
import type { Reader } from "../core/tenant.js";
import { getEpic } from "../specifications/epic.js";
import { getSpecification } from "../specifications/specification.js";
import { globPattern } from "./glob.js";
import { queryOf } from "./search-terms.js";
import { TICKET_STATUS } from "./status.js";
import { loadTickets, type TicketRow } from "./ticket.js";
import { ticketsAmong } from "./tickets-among.js";

export interface TicketFilter {
  query?: string;
  specificationId?: string;
  epicId?: string;
  status?: TicketStatus[];
  complexity?: Complexity[];
  priority?: Priority[];
  tags?: string[];
  files?: string[];
  /** Only tickets that someone has blocked. */
  heldOnly?: boolean;
}

/** A filter with a wrong id is an error, not an empty page. */
export async function requireParents(tx: Reader, filter: { specificationId?: string; epicId?: string }): Promise<void> {
  if (filter.specificationId !== undefined) await getSpecification(tx, filter.specificationId);
  if (filter.epicId !== undefined) await getEpic(tx, filter.epicId, filter.specificationId);
}

function touchesAnyOf(globs: string[]): SQL {
  return sql`exists (select from ticket_paths
    where ticket_paths.ticket_id = tickets.id and ticket_paths.project_id = tickets.project_id
      and origin in ('planned', 'recorded') and path ~ any(${textArray(globs.map(globPattern))}))`;
}

/** Best match first where there is a query, else by number. */
export async function findTickets(tx: Reader, request: TicketFilter & Paging): Promise<Page<TicketRow>> {
  await requireParents(tx, request);
  const where = and(
    eq(tickets.projectId, tx.projectId),
    eqIfGiven(tickets.specificationId, request.specificationId),
    eqIfGiven(tickets.epicId, request.epicId),
    request.status && inArray(TICKET_STATUS, request.status),
    request.complexity && inArray(tickets.complexity, request.complexity),
    request.priority && inArray(tickets.priority, request.priority),
    request.tags && sql`${tickets.tags} && ${textArray(request.tags)}`,
    request.files && touchesAnyOf(request.files),
    request.heldOnly ? isNotNull(tickets.blockReason) : undefined,
  );
  const { query } = request;
  const matches = (text: string): SQL => sql`select * from matching_tickets(to_tsquery('english', ${queryOf(text)}))`;
  const source = query === undefined ? tickets : ticketsAmong(tx.projectId, matches(query));
  const [found, [counted]] = await Promise.all([
    tx.db
      .select({ id: tickets.id })
      .from(source)
      .where(where)
      .orderBy(...(query === undefined ? [] : [desc(sql`tickets.rank`)]), asc(tickets.ticketNumber))
      .limit(request.limit)
      .offset(request.offset),
    tx.db.select({ total: count() }).from(source).where(where),
  ]);
  const rows = await loadTickets(
    tx,
    found.map(({ id }) => id),
  );
  return pageOf(rows, counted?.total ?? 0, request);
}
