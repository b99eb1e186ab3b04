import type { SQL } from "drizzle-orm";
import { and, eq, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { MAX_PAGE } from "../../base/fields.js";
import { LIMITS } from "../../base/limits.js";
import type { Paging } from "../../base/page.js";
import type { ClaimOrder } from "../../base/vocabulary.js";
import type { Queries } from "../../db/driver.js";
import { IS_LIVE, tickets } from "../../db/schema/index.js";
import { onceForQuery, statement } from "../../db/statement.js";
import type { Caller } from "../core/caller.js";
import type { Reader } from "../core/tenant.js";
import type { Claimable } from "./claim-facts.js";
import { claimFacts } from "./claim-facts.js";
import { requireParents } from "./find-tickets.js";
import { loadTicketPage } from "./load-tickets.js";
import { hasAnyTag, IS_READY } from "./status.js";
import type { TicketRow } from "./ticket.js";
import { TICKET_WEIGHT, ticketColumns } from "./ticket.js";
import { asTickets } from "./tickets-among.js";

export interface ReadyFilter {
  specificationId?: string;
  orderBy?: ClaimOrder;
  tags?: string[];
  repository?: string;
  /** With `repository`: also the tickets that name none. */
  orNoRepository?: boolean;
}

interface Values extends Partial<Paging> {
  specificationId?: string;
  tags: string[];
  /** "" for any. */
  repository: string;
  orNoRepository: boolean;
  /** The names under which the caller may be a ticket's assignee. */
  claimant: string[];
}

type Placeholders = Record<keyof Values | "projectId", SQL>;

const ORDERS: Record<ClaimOrder, SQL> = {
  complexity: sql`complexity, priority, failures, ticket_number`,
  priority: sql`priority, failures, complexity, ticket_number`,
  critical_path: sql`chain_minutes desc, priority, failures, ticket_number`,
};

/** Of a row of `tickets`: one that is held or merging, in the same repository, changes a path that this one would. */
export function overlapsHeld(projectId: SQL | string): SQL {
  const held = (columns: SQL): SQL => sql`select ${columns} from (
    select changed_paths, repository from work_sessions, lateral (
      select changed_paths, repository from tickets held
      where held.id = work_sessions.ticket_id and held.project_id = work_sessions.project_id limit 1) held
    where work_sessions.project_id = ${projectId} and ${IS_LIVE}
    union all select changed_paths, repository from tickets merging
    where merging.project_id = ${projectId} and merging.stage = 'merging') held where true`;
  // The first overlap is worked out once for the query, and spares most rows the second.
  return sql`(tickets.changed_paths <> '{}' and tickets.changed_paths && array(${held(sql`unnest(held.changed_paths)`)})
    and (tickets.repository is null or exists (${held(sql``)} and held.changed_paths && tickets.changed_paths
      and coalesce(held.repository = tickets.repository, true))))`;
}

/** Of a row of `tickets`. A ticket with an assignee goes only to that caller. */
export function isFor(claimant: SQL): SQL {
  return sql`(tickets.assignee is null or lower(tickets.assignee) = any(lower(${claimant}::text)::text[]))`;
}

export function namesOf({ principal }: Caller): string[] {
  return [principal.id, principal.name];
}

/**
 * One prepared statement for each order, in a project and in a specification, since each has an index of its own.
 * `build` is handed the ready tickets in that order, as a query.
 */
function inEachOrder<Row>(
  build: (
    db: Queries,
    ready: SQL,
    value: Placeholders,
  ) => { prepare(name: string): { execute(values: Record<string, unknown>): Promise<Row[]> } },
  only?: (value: Placeholders) => SQL,
): (tx: Reader, filter: ReadyFilter, paging?: Paging) => Promise<Row[]> {
  const declare = (order: SQL, inSpecification: boolean) =>
    statement<Values>()((db, value) => {
      const tags = onceForQuery(value.tags, "text[]");
      const repository = sql`(select ${value.repository}::text)`;
      const filters = and(
        sql`(cardinality(${tags}) = 0 or ${hasAnyTag(tags)})`,
        sql`(${repository} = '' or coalesce(tickets.repository = ${repository}, (select ${value.orNoRepository}::boolean)))`,
        only?.(value),
      );
      const where = and(
        eq(tickets.projectId, value.projectId),
        inSpecification ? sql`${tickets.specificationId} = ${value.specificationId}` : undefined,
        IS_READY,
        // The same as `filters`, in a form that Postgres expects nearly every row to pass. It would expect almost none
        // to pass the plain form, and might then sort all ready tickets instead of reading the index in order.
        sql`nullif(${filters}, false) is not null`,
      );
      return build(db, sql`select * from tickets where ${where} order by ${order}`, value);
    });
  const statements = new Map(
    Object.entries(ORDERS).map(([name, order]) => [name, [declare(order, false), declare(order, true)]]),
  );
  return (
    tx,
    { specificationId, orderBy = "complexity", tags = [], repository = "", orNoRepository = false },
    paging,
  ) => {
    const select = present(statements.get(orderBy)?.[specificationId === undefined ? 0 : 1]);
    return select(tx, { ...paging, specificationId, tags, repository, orNoRepository, claimant: namesOf(tx.caller) });
  };
}

const claimable = inEachOrder(
  (db, ready) => db.select({ ticket: ticketColumns, ...claimFacts }).from(asTickets(sql`${ready} limit 1`)),
  (value) => sql`${isFor(onceForQuery(value.claimant, "text[]"))} and not ${overlapsHeld(value.projectId)}`,
);

/** The ticket that a claim takes. It passes over those that would change what an active ticket is changing. */
export async function nextToClaim(tx: Reader, filter: ReadyFilter): Promise<Claimable | undefined> {
  return (await claimable(tx, filter))[0];
}

function paged(ready: SQL, { limit, offset }: Placeholders): SQL {
  return sql`${ready} limit ${onceForQuery(limit, "int")} offset ${onceForQuery(offset, "int")}`;
}

/** Whole rows in one query, but only those that are light enough for any page. `found` counts the others too. */
const lightRows = inEachOrder((db, ready, value) =>
  db
    .select({ ticket: ticketColumns, found: sql<number>`found` })
    .from(asTickets(sql`select *, (count(*) over ())::int as found from (${paged(ready, value)}) page`))
    .where(sql`${TICKET_WEIGHT} <= ${sql.raw(`${LIMITS.pageBytes} / ${MAX_PAGE}`)}`),
);

const weights = inEachOrder((db, ready, value) =>
  db.select({ id: tickets.id, weight: TICKET_WEIGHT }).from(asTickets(paged(ready, value))),
);

export async function readyTickets(
  tx: Reader,
  { limit, offset, fields, ...filter }: ReadyFilter & Paging & { fields?: string[] },
): Promise<{ items: TicketRow[]; nextOffset?: number }> {
  // One more than asked for tells whether more exist, without counting them all.
  const paging = { limit: limit + 1, offset };
  const pageOf = (items: TicketRow[], found: number) => ({
    items,
    nextOffset: found > items.length ? offset + items.length : undefined,
  });
  const rows = await lightRows(tx, filter, paging);
  if (rows.length === rows[0]?.found) {
    return pageOf(
      rows.slice(0, limit).map(({ ticket }) => ticket),
      rows.length,
    );
  }
  const [found] = await Promise.all([weights(tx, filter, paging), requireParents(tx, filter)]);
  return pageOf(await loadTicketPage(tx, found.slice(0, limit), fields), found.length);
}
