// Nothing leaves quietly: what is taken from a ticket after its first claim is kept for the review.

import { and, eq, max, sql } from "drizzle-orm";
import { groupBy, unique } from "../../base/lists.js";
import { quoted, someOf } from "../../base/text.js";
import type { DROPPED_KINDS } from "../../base/vocabulary.js";
import { dropped } from "../../db/schema/index.js";
import { inBatches, textArray } from "../../db/statement.js";
import type { Writer } from "../core/tenant.js";
import { lineageOf, tell } from "../tickets/thread.js";
import type { PlacedTicket, TicketRow } from "../tickets/ticket.js";

interface Drop {
  ticket: Pick<PlacedTicket, "id" | "ticketNumber" | "title" | "specificationId">;
  kind: (typeof DROPPED_KINDS)[number];
  text: string;
}

export async function recordDropped(tx: Writer, drops: Drop[]): Promise<void> {
  const { projectId } = tx;
  for (const [specificationId, inside] of groupBy(drops, ({ ticket }) => ticket.specificationId)) {
    const [last] = await tx.db
      .select({ position: max(dropped.position) })
      .from(dropped)
      .where(and(eq(dropped.projectId, projectId), eq(dropped.specificationId, specificationId)));
    const rows = inside.map(({ ticket: { id, ticketNumber, title }, kind, text }, index) => ({
      projectId,
      specificationId,
      ticketId: id,
      ticketNumber,
      title,
      kind,
      text,
      position: (last?.position ?? 0) + index + 1,
      by: tx.caller.principal.name,
    }));
    for (const batch of inBatches(rows)) await tx.db.insert(dropped).values(batch);
  }
}

export async function forgetCancellation(tx: Writer, ticketId: string): Promise<void> {
  await tx.db
    .delete(dropped)
    .where(and(eq(dropped.projectId, tx.projectId), eq(dropped.ticketId, ticketId), eq(dropped.kind, "cancelled")));
}

/** Those that have been claimed, themselves or as part of a ticket that was split. */
export async function startedAmong<Some extends PlacedTicket>(tx: Writer, some: Some[]): Promise<Some[]> {
  const rows = await tx.db
    .select({ id: sql<string>`id` })
    .from(sql`unnest(${textArray(unique(some.flatMap(lineageOf)))}) lineage(id)`)
    .where(
      sql`exists (select from work_sessions where ticket_id = lineage.id and project_id = ${tx.projectId} offset 0)`,
    );
  const claimed = new Set(rows.map(({ id }) => id));
  return some.filter((ticket) => lineageOf(ticket).some((id) => claimed.has(id)));
}

/** What each list promises, in words. To reword a promise is to drop it and make another. */
const PROMISES = {
  criterion: (ticket: TicketRow) => ticket.acceptanceCriteria.map(({ description }) => description),
  test: (ticket: TicketRow) => ticket.testCommands,
  contract: (ticket: TicketRow) => ticket.contracts.map(({ path, role }) => `${role} ${path}`),
};

export async function recordRemovals(tx: Writer, before: TicketRow, after: TicketRow): Promise<void> {
  const drops = (["criterion", "test", "contract"] as const).flatMap((kind) => {
    const kept = new Set(PROMISES[kind](after));
    return PROMISES[kind](before).flatMap((text) => (kept.has(text) ? [] : { ticket: before, kind, text }));
  });
  if (drops.length === 0 || (await startedAmong(tx, [before])).length === 0) return;
  await recordDropped(tx, drops);
  await tell(tx, [before], `Removed ${someOf(drops.map(({ kind, text }) => `the ${kind} ${quoted(text)}`))}.`);
}
