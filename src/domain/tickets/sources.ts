// Finding tickets by where they came from.
import type { SQL } from "drizzle-orm";
import { and, asc, eq, gt, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { quoted } from "../../base/text.js";
import type { TicketStatus } from "../../base/vocabulary.js";
import type { Source } from "../../db/schema/index.js";
import { tickets } from "../../db/schema/index.js";
import { textArray } from "../../db/statement.js";
import type { Reader } from "../core/tenant.js";
import { TICKET_STATUS } from "./status.js";
import type { TicketRow } from "./ticket.js";
import { inSpecification } from "./tickets-among.js";

const PAGE = 2000;

export interface SourcedTicket {
  id: string;
  ticketNumber: number;
  specificationId: string;
  epicId: string;
  status: TicketStatus;
  source: Source;
  /** The gate has been told to pass over something in it. */
  hasWaiver: boolean;
}

/** Closed before it came here. One that is reopened and closed again is work that was done here. */
export function isHistory(ticket: Pick<TicketRow, "source" | "createdAt" | "completedAt" | "cancelledAt">): boolean {
  const closedAt = ticket.completedAt ?? ticket.cancelledAt;
  return ticket.source !== null && closedAt !== null && closedAt <= ticket.createdAt;
}

/** The opposite, of a row of `tickets`. */
export const IS_NOT_HISTORY: SQL = sql`(tickets.source is not null
  and coalesce(tickets.completed_at, tickets.cancelled_at) <= tickets.created_at) is not true`;

/** The project's tickets whose source's name ends so, from the number after `after`. */
export async function ticketsFrom(
  tx: Reader,
  { nameEndsWith, after }: { nameEndsWith: string; after: number },
): Promise<{ items: SourcedTicket[]; cursor?: number }> {
  const { id, ticketNumber, specificationId, epicId } = tickets;
  const items = await tx.db
    .select({
      id,
      ticketNumber,
      specificationId,
      epicId,
      status: TICKET_STATUS,
      source: sql<Source>`${tickets.source}`,
      hasWaiver: sql<boolean>`exists (select from justifications where project_id = tickets.project_id
        and specification_id = tickets.specification_id and entity_id = tickets.id offset 0)`,
    })
    .from(tickets)
    .where(
      and(
        eq(tickets.projectId, tx.projectId),
        gt(ticketNumber, after),
        sql`right(${tickets.source}->>'name', length(${nameEndsWith})) = ${nameEndsWith}`,
      ),
    )
    .orderBy(asc(ticketNumber))
    .limit(PAGE);
  return { items, cursor: items[PAGE - 1]?.ticketNumber };
}

/** So that two imports of one source, side by side, cannot both add a ticket. */
export async function requireNewSources(tx: Reader, specificationId: string, sources: Source[]): Promise<void> {
  if (sources.length === 0) return;
  const ids = sources.map(({ id }) => id);
  const stored = await tx.db
    .select({ source: sql<Source>`${tickets.source}` })
    .from(tickets)
    .where(and(inSpecification(tx, specificationId), sql`${tickets.source}->>'id' = any(${textArray(ids)})`));
  const keyOf = ({ format, name, id, fingerprint }: Source): string => JSON.stringify([format, name, id, fingerprint]);
  const taken = new Set(stored.map(({ source }) => keyOf(source)));
  for (const source of sources) {
    if (taken.has(keyOf(source))) {
      const message = `The specification would have ${quoted(source.id)} of ${quoted(source.name)} twice. Leave it out.`;
      throw new Refusal("conflict", message);
    }
    taken.add(keyOf(source));
  }
}
