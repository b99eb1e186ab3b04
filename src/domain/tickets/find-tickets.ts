import { and, count, eq, inArray, isNotNull, type SQL, sql } from "drizzle-orm";
import { type Page, type Paging, pageOf } from "../../base/page.js";
import type { Complexity, Priority, TicketStatus } from "../../base/vocabulary.js";
import { tickets } from "../../db/schema/index.js";
import { eqIfGiven, textArray } from "../../db/statement.js";
import type { Reader } from "../core/tenant.js";
import { getEpic } from "../specifications/epic.js";
import { getSpecification } from "../specifications/specification.js";
import { globPattern } from "./glob.js";
import { loadTicketPage } from "./load-tickets.js";
import { queryOf } from "./search-terms.js";
import { hasAnyTag, TICKET_STATUS } from "./status.js";
import type { TicketRow } from "./ticket.js";
import { numberIn, TICKET_WEIGHT } from "./ticket.js";
import { asTickets, ticketsAmong } from "./tickets-among.js";

export interface TicketFilter {
  query?: string;
  specificationId?: string;
  epicId?: string;
  status?: TicketStatus[];
  complexity?: Complexity[];
  priority?: Priority[];
  tags?: string[];
  files?: string[];
  repository?: string;
  assignee?: string;
  /** Only tickets that someone has blocked. */
  heldOnly?: boolean;
  /** The fields that the caller will show. */
  fields?: string[];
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

/** Best match first where there is a query, else by number. `alsoWeighs` is what the caller will load for each. */
export async function findTickets(
  tx: Reader,
  request: TicketFilter & Paging,
  alsoWeighs: SQL = sql`0`,
): Promise<Page<TicketRow>> {
  await requireParents(tx, request);
  const where = and(
    eq(tickets.projectId, tx.projectId),
    eqIfGiven(tickets.specificationId, request.specificationId),
    eqIfGiven(tickets.epicId, request.epicId),
    request.status && inArray(TICKET_STATUS, request.status),
    request.complexity && inArray(tickets.complexity, request.complexity),
    request.priority && inArray(tickets.priority, request.priority),
    request.tags && hasAnyTag(textArray(request.tags)),
    eqIfGiven(tickets.repository, request.repository),
    request.assignee === undefined ? undefined : sql`lower(tickets.assignee) = lower(${request.assignee})`,
    request.files && touchesAnyOf(request.files),
    request.heldOnly ? isNotNull(tickets.blockReason) : undefined,
  );
  const { query } = request;
  const matches = (terms: string): SQL => sql`matching_tickets(to_tsquery('english', ${terms}))`;
  const source =
    query === undefined ? tickets : ticketsAmong(tx.projectId, sql`select * from ${matches(queryOf(query))}`);
  const named = numberIn(query?.match(/(?<=^|\s)#?\d+(?=\s|$)/)?.[0] ?? "") ?? 0;
  // Postgres ranks a word and the longer words that it starts alike.
  const hasWholeWords = (text: string): SQL =>
    sql`tickets.id in (select ticket_id from ${matches(queryOf(text, { wholeWords: true }))})`;
  const rank =
    query === undefined ? sql`` : sql`ticket_number = ${named} desc, tickets.rank desc, ${hasWholeWords(query)} desc,`;
  const page = sql`select tickets.* from ${source} where ${where}
    order by ${rank} ticket_number limit ${request.limit} offset ${request.offset}`;
  const [found, [counted]] = await Promise.all([
    tx.db.select({ id: tickets.id, weight: sql<number>`${TICKET_WEIGHT} + ${alsoWeighs}` }).from(asTickets(page)),
    tx.db.select({ total: count() }).from(source).where(where),
  ]);
  return pageOf(await loadTicketPage(tx, found, request.fields), counted?.total ?? 0, request);
}
