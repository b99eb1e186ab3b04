import { and, desc, eq, getTableColumns } from "drizzle-orm";
import { newId } from "../../base/ids.js";
import { mapPage, type Page, type Paging } from "../../base/page.js";
import { feedback } from "../../db/schema/index.js";
import { eqIfGiven } from "../../db/statement.js";
import { notFound, queryPage, withoutNulls } from "../core/rows.js";
import type { Reader, Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";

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
    .values({ projectId: tx.projectId, id, category, summary, details, submittedBy: tx.caller.name });
  await recordEvent(tx, "feedback.submitted", { id }, `Submitted feedback (${category}): ${summary}`);
  return { id, message: "Recorded. The team sees it on the board." };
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

export async function resolveFeedback(tx: Writer, id: string): Promise<Feedback> {
  const entry = await getFeedback(tx, id);
  if (entry.status === "resolved") return entry;
  await tx.db
    .update(feedback)
    .set({ status: "resolved" })
    .where(and(eq(feedback.projectId, tx.projectId), eq(feedback.id, id)));
  await recordEvent(tx, "feedback.resolved", { id }, `Resolved feedback: ${entry.summary}`);
  return getFeedback(tx, id);
}
