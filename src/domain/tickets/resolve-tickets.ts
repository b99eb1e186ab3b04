import { and, eq, or, sql } from "drizzle-orm";
import { tickets } from "../../db/schema/index.js";
import { isAnyOf } from "../../db/statement.js";
import { notFound, requireInside } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import { numberIn, type TicketBrief, ticketBrief } from "./ticket.js";

export type Resolve = (reference: string) => TicketBrief;

/** Looks up many ids and "#42"s in one query. The function that it returns refuses one outside the specification. */
export async function resolveTickets(
  tx: Reader,
  specificationId: string,
  references: readonly string[],
  lookWith?: string,
): Promise<Resolve> {
  const numbers = references.flatMap((reference) => numberIn(reference) ?? []);
  const isWanted = or(
    isAnyOf(tickets.id, references),
    sql`${tickets.ticketNumber} = any(${sql.param(numbers)}::int[])`,
  );
  const rows =
    references.length === 0
      ? []
      : await tx.db
          .select({ ...ticketBrief, specificationId: tickets.specificationId })
          .from(tickets)
          .where(and(eq(tickets.projectId, tx.projectId), isWanted));
  const found = new Map<string | number, (typeof rows)[number]>();
  for (const row of rows) found.set(row.id, row).set(row.ticketNumber, row);

  return (reference) => {
    const ticket = found.get(numberIn(reference) ?? reference);
    if (!ticket) throw notFound("ticket", reference, lookWith);
    requireInside(specificationId, ticket, "ticket");
    return ticket;
  };
}
