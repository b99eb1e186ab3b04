// Many tickets at once, without holding more of them in memory than a page may weigh.

import { asc, sql } from "drizzle-orm";
import { LIMITS } from "../../base/limits.js";
import { byWeight } from "../../base/lists.js";
import { tickets } from "../../db/schema/index.js";
import { onceForQuery, statement, textArray } from "../../db/statement.js";
import type { Reader } from "../core/tenant.js";
import type { PlacedTicket, TicketRow } from "./ticket.js";
import { placedTicket, ticketColumns } from "./ticket.js";
import { idsIn, ticketsAmong } from "./tickets-among.js";

export interface Weighed {
  id: string;
  weight: number;
}

type Column = keyof typeof ticketColumns;

/** The columns that can be large, by the field of a result that shows them. */
const HEAVY: Record<string, Column[]> = {
  ...Object.fromEntries(
    (
      [
        "tags",
        "acceptanceCriteria",
        "testCommands",
        "testResults",
        "contracts",
        "pullRequests",
        "discoveries",
        "reviewNotes",
      ] as const
    ).map((name) => [name, [name]]),
  ),
  checks: ["checks"],
  implementation: ["steps"],
  contractReports: ["proposed", "landed"],
};

const among = (tx: Reader, ids: readonly string[]) => ticketsAmong(tx.projectId, idsIn(textArray(ids)));

const byIds = statement<{ ids: readonly string[] }>()((db, value) =>
  db.select(ticketColumns).from(ticketsAmong(value.projectId, idsIn(onceForQuery(value.ids, "text[]")))),
);

function inOrderOf<Row extends { id: string }>(ids: readonly string[], rows: Row[]): Row[] {
  const found = new Map(rows.map((row) => [row.id, row]));
  return ids.flatMap((id) => found.get(id) ?? []);
}

function firstThatFit(wanted: readonly Weighed[]): string[] {
  return (byWeight(wanted, LIMITS.pageBytes, ({ weight }) => weight)[0] ?? []).map(({ id }) => id);
}

/**
 * As many of these tickets as a page may weigh, in order, and at least one. With `fields`, the large lists that the
 * caller does not want may come back empty.
 */
export async function loadTicketPage(tx: Reader, wanted: readonly Weighed[], fields?: string[]): Promise<TicketRow[]> {
  const ids = firstThatFit(wanted);
  const isLight = ids.length === wanted.length && wanted.every(({ weight }) => weight <= LIMITS.pageBytes);
  if (fields && !isLight) return loadFields(tx, wanted, fields);
  return ids.length === 0 ? [] : inOrderOf(ids, await byIds(tx, { ids }));
}

async function loadFields(tx: Reader, wanted: readonly Weighed[], fields: string[]): Promise<TicketRow[]> {
  const names = fields.map((field) => field.split(".")[0]);
  if (names.includes("testResults")) names.push("checks");
  const columnsOf = (isWanted: boolean): Column[] =>
    Object.entries(HEAVY).flatMap(([field, columns]) => (names.includes(field) === isWanted ? columns : []));
  const sizes = columnsOf(true).map((name) => sql`coalesce(octet_length(${ticketColumns[name]}::text), 0)`);
  const all = wanted.map(({ id }) => id);
  const weights = await tx.db
    .select({ id: tickets.id, weight: sql.join([sql`0`, ...sizes], sql` + `).mapWith(Number) })
    .from(among(tx, all));
  const ids = firstThatFit(inOrderOf(all, weights));
  const emptied = Object.fromEntries(columnsOf(false).map((name) => [name, sql`'[]'::json`]));
  return inOrderOf(ids, await tx.db.select({ ...ticketColumns, ...emptied }).from(among(tx, ids)));
}

/** In order of their numbers. */
export function placedTickets(tx: Reader, ids: readonly string[]): Promise<PlacedTicket[]> {
  return tx.db.select(placedTicket).from(among(tx, ids)).orderBy(asc(tickets.ticketNumber));
}

/** The tickets that depend on one of these directly, in order of their numbers. */
export function dependentsOf(tx: Reader, ids: readonly string[]): Promise<PlacedTicket[]> {
  const waiting = sql`select distinct ticket_id from dependencies
    where depends_on_id = any(${textArray(ids)}) and project_id = ${tx.projectId}`;
  return tx.db.select(placedTicket).from(ticketsAmong(tx.projectId, waiting)).orderBy(asc(tickets.ticketNumber));
}
