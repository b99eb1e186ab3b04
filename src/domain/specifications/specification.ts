import { and, desc, eq, inArray, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { newId } from "../../base/ids.js";
import { mapPage, type Page, type Paging } from "../../base/page.js";
import type { SpecificationStatus } from "../../base/vocabulary.js";
import { specifications } from "../../db/schema/index.js";
import { eqIfGiven, statement } from "../../db/statement.js";
import { recordEvent } from "../core/record-event.js";
import { lighten, notFound, queryPage, withoutNulls } from "../core/rows.js";
import { requireRoomIn } from "../core/size-limit.js";
import type { Reader, Writer } from "../core/tenant.js";

type Row = typeof specifications.$inferSelect;

export type SpecificationFields = Partial<
  Pick<Row, "title" | "description" | "goals" | "requirements" | "guardrails" | "tags" | "repository">
>;

/** The share of tickets that are done, as a whole percentage that is 100 only when all are. */
export function progressOf(counts: { ticketCount: number; completedTicketCount: number }): number {
  return counts.ticketCount === 0 ? 0 : Math.floor((100 * counts.completedTicketCount) / counts.ticketCount);
}

export function presentSpecification(stored: Row) {
  const { projectId, bytes, reviewAskedAt, planningStartedAt, planningStartedBy, ...row } = stored;
  const planningSession =
    row.status === "planning" ? { startedAt: present(planningStartedAt), startedBy: present(planningStartedBy) } : null;
  return withoutNulls({ ...row, progress: progressOf(row), planningSession });
}

export type Specification = ReturnType<typeof presentSpecification>;

const byId = statement<{ id: string }>()((db, { projectId, id }) =>
  db
    .select()
    .from(specifications)
    .where(and(eq(specifications.projectId, projectId), eq(specifications.id, id))),
);

export async function getSpecification(tx: Reader, id: string): Promise<Specification> {
  const [row] = await byId(tx, { id });
  if (!row) throw notFound("specification", id);
  return presentSpecification(row);
}

export async function findInbox(tx: Reader): Promise<Specification | undefined> {
  const [row] = await tx.db
    .select()
    .from(specifications)
    .where(and(eq(specifications.projectId, tx.projectId), sql`kind = 'inbox'`));
  return row && presentSpecification(row);
}

/** Newest first. */
export async function listSpecifications(
  tx: Reader,
  request: Paging & { status?: SpecificationStatus[]; repository?: string },
): Promise<Page<Specification>> {
  const where = and(
    eq(specifications.projectId, tx.projectId),
    request.status && inArray(specifications.status, request.status),
    eqIfGiven(specifications.repository, request.repository),
  );
  const order = [desc(specifications.createdAt), desc(specifications.id)];
  const query = tx.db
    .select()
    .from(specifications)
    .where(where)
    .orderBy(...order);
  const source = { table: specifications, where, order, weight: specifications.bytes };
  return mapPage(await queryPage(tx, { ...source, query }, await lighten(tx, source, request)), presentSpecification);
}

export async function createSpecification(
  tx: Writer,
  fields: SpecificationFields & { title: string } & Partial<Pick<Row, "kind" | "status">>,
): Promise<Specification> {
  const id = newId("spec");
  const [row] = await tx.db
    .insert(specifications)
    .values({ ...fields, projectId: tx.projectId, id })
    .returning();
  recordEvent(tx, "specification.created", { id }, `Created the specification ${fields.title}`, {});
  return presentSpecification(present(row));
}

export async function updateSpecification(tx: Writer, id: string, fields: SpecificationFields): Promise<Specification> {
  const [row] = await tx.db
    .update(specifications)
    .set(fields)
    .where(and(eq(specifications.projectId, tx.projectId), eq(specifications.id, id)))
    .returning();
  requireRoomIn("specification", { before: 0, after: present(row).bytes });
  const specification = presentSpecification(present(row));
  recordEvent(tx, "specification.updated", { id }, `Edited the specification ${specification.title}`, {});
  return specification;
}
