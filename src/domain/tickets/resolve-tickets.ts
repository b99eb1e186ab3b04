import { sql } from "drizzle-orm";
import { textArray } from "../../db/statement.js";
import { notFound, requireInside } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import type { PlacedTicket } from "./ticket.js";
import { numberIn, placedTicket } from "./ticket.js";
import { idsIn, ticketsAmong } from "./tickets-among.js";

export type Resolve = (reference: string) => PlacedTicket;

interface Bounds {
  /** Refuse a ticket outside this specification. */
  specificationId?: string;
  /** How to find an id, for the message. */
  lookWith?: string;
}

/** Looks up many ids and "#42"s in one query. The function that it returns refuses one that is not there. */
export async function resolveTickets(tx: Reader, references: readonly string[], bounds: Bounds = {}): Promise<Resolve> {
  const numbers = references.flatMap((reference) => numberIn(reference) ?? []);
  const wanted = idsIn(sql`${textArray(references)} || array(select id from tickets
    where project_id = ${tx.projectId} and ticket_number = any(${sql.param(numbers)}::int[]))`);
  const rows = references.length === 0 ? [] : await tx.db.select(placedTicket).from(ticketsAmong(tx.projectId, wanted));
  const found = new Map<string | number, PlacedTicket>();
  for (const row of rows) found.set(row.id, row).set(row.ticketNumber, row);

  return (reference) => {
    const ticket = found.get(numberIn(reference) ?? reference);
    if (!ticket) throw notFound("ticket", reference, bounds.lookWith);
    requireInside(bounds.specificationId, ticket, "ticket");
    return ticket;
  };
}

/** One ticket, without its texts and lists. */
export async function locateTicket(tx: Reader, reference: string, specificationId?: string): Promise<PlacedTicket> {
  return (await resolveTickets(tx, [reference], { specificationId }))(reference);
}
