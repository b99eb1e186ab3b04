import { and, desc, eq, getTableColumns } from "drizzle-orm";
import { newId } from "../../base/ids.js";
import { LIMITS } from "../../base/limits.js";
import { mapPage, type Page, type Paging } from "../../base/page.js";
import { shortened } from "../../base/text.js";
import { feedback } from "../../db/schema/index.js";
import { eqIfGiven } from "../../db/statement.js";
import { NEEDS, raiseAttention } from "../core/raise-attention.js";
import { recordEvent } from "../core/record-event.js";
import { notFound, queryPage, withoutNulls } from "../core/rows.js";
import type { Reader, Writer } from "../core/tenant.js";
import { locateTicket } from "../tickets/resolve-tickets.js";
import { tell } from "../tickets/thread.js";

type Row = Omit<typeof feedback.$inferSelect, "projectId">;

const { projectId: _, ...columns } = getTableColumns(feedback);

function presentFeedback(row: Row) {
  return withoutNulls(row);
}

export type Feedback = ReturnType<typeof presentFeedback>;

export async function submitFeedback(
  tx: Writer,
  { category, summary, details }: Pick<Feedback, "category" | "summary" | "details">,
): Promise<{ id: string; message: string }> {
  const id = newId("fb");
  await tx.db
    .insert(feedback)
    .values({ projectId: tx.projectId, id, category, summary, details, submittedBy: tx.caller.principal.name });
  recordEvent(tx, "feedback.submitted", { id }, `Submitted feedback (${category}): ${summary}`, { category });
  if (category === "question") raiseAttention(tx, { id }, NEEDS.feedback(summary));
  return {
    id,
    message: `Recorded. The team sees it on the board${category === "question" ? ", and feedback get shows their answer" : ""}.`,
  };
}

export async function getFeedback(tx: Reader, id: string): Promise<Feedback> {
  const [row] = await tx.db
    .select(columns)
    .from(feedback)
    .where(and(eq(feedback.projectId, tx.projectId), eq(feedback.id, id)));
  if (!row) throw notFound("feedback", id, 'feedback({operation: "list"})');
  return presentFeedback(row);
}

export async function listFeedback(
  tx: Reader,
  request: Paging & Partial<Pick<Row, "status" | "category">>,
): Promise<Page<Feedback>> {
  const where = and(
    eq(feedback.projectId, tx.projectId),
    eqIfGiven(feedback.status, request.status),
    eqIfGiven(feedback.category, request.category),
  );
  const query = tx.db.select(columns).from(feedback).where(where).orderBy(desc(feedback.createdAt), desc(feedback.id));
  return mapPage(await queryPage(tx, { table: feedback, where, query }, request), presentFeedback);
}

export interface Resolution {
  id: string;
  answer?: string;
  /** The ticket that it became. */
  ticketId?: string;
}

/** Resolving it again changes its answer or its ticket, where one is given. */
export async function resolveFeedback(tx: Writer, { id, answer, ticketId }: Resolution): Promise<Feedback> {
  const entry = await getFeedback(tx, id);
  const ticket = ticketId === undefined ? undefined : await locateTicket(tx, ticketId);
  const isNewTicket = ticket !== undefined && ticket.id !== entry.ticketId;
  if (entry.status === "resolved" && (answer ?? entry.answer) === entry.answer && !isNewTicket) return entry;
  await tx.db
    .update(feedback)
    .set({ status: "resolved", answer, ticketId: ticket?.id })
    .where(and(eq(feedback.projectId, tx.projectId), eq(feedback.id, id)));
  if (isNewTicket) {
    const texts = [`This comes from feedback of ${entry.submittedBy}: ${entry.summary}`, entry.details, answer];
    await tell(tx, [ticket], shortened(texts.filter(Boolean).join("\n\n"), LIMITS.textCharacters));
  }
  recordEvent(tx, "feedback.resolved", { id }, `Resolved feedback: ${entry.summary}`, { ticketId: ticket?.id });
  return getFeedback(tx, id);
}
