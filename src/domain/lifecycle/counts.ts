// The ticket counts on epics and specifications.

import type { SQL } from "drizzle-orm";
import { and, eq, sql } from "drizzle-orm";
import { groupBy } from "../../base/lists.js";
import type { Stage } from "../../base/vocabulary.js";
import { epics, specifications } from "../../db/schema/index.js";
import type { Writer } from "../core/tenant.js";
import type { PlacedTicket } from "../tickets/ticket.js";

export interface Counts {
  tickets: number;
  completed: number;
  cancelled: number;
}

/** What one ticket adds to them. */
export function countsOf(stage: Stage): Counts {
  const cancelled = Number(stage === "cancelled");
  const completed = Number(stage === "done");
  return { tickets: 1 - cancelled, completed, cancelled };
}

export function addedTo(by: Record<keyof Counts, SQL>) {
  return {
    ticketCount: sql`ticket_count + ${by.tickets}`,
    completedTicketCount: sql`completed_ticket_count + ${by.completed}`,
    cancelledTicketCount: sql`cancelled_ticket_count + ${by.cancelled}`,
  };
}

type Counted = Pick<PlacedTicket, "epicId" | "specificationId" | "stage">;

/** Counts tickets that have come (+1) or gone (-1). */
export async function countTickets(tx: Writer, some: readonly Counted[], sign: 1 | -1): Promise<void> {
  const parents = [
    [epics, "epicId"],
    [specifications, "specificationId"],
  ] as const;
  for (const [table, key] of parents) {
    for (const [id, inside] of groupBy(some, (ticket) => ticket[key])) {
      const total = (name: keyof Counts): SQL =>
        sql`${sign * inside.reduce((sum, { stage }) => sum + countsOf(stage)[name], 0)}`;
      await tx.db
        .update(table)
        .set(addedTo({ tickets: total("tickets"), completed: total("completed"), cancelled: total("cancelled") }))
        .where(and(eq(table.projectId, tx.projectId), eq(table.id, id)));
    }
  }
}
