import { and, asc, eq, getTableColumns } from "drizzle-orm";
import { mapPage, type Page, type Paging } from "../../base/page.js";
import { blueprints } from "../../db/schema/index.js";
import { eqIfGiven, isAnyOf } from "../../db/statement.js";
import { notFound, queryPage, requireInside, withoutNulls } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";

const { projectId: _, ...columns } = getTableColumns(blueprints);

function presentBlueprint(row: Omit<typeof blueprints.$inferSelect, "projectId">) {
  return withoutNulls(row);
}

export type Blueprint = ReturnType<typeof presentBlueprint>;

export async function getBlueprint(tx: Reader, id: string, specificationId?: string): Promise<Blueprint> {
  const [row] = await tx.db
    .select(columns)
    .from(blueprints)
    .where(and(eq(blueprints.projectId, tx.projectId), eq(blueprints.id, id)));
  if (!row) throw notFound("blueprint", id);
  requireInside(specificationId, row, "blueprint");
  return presentBlueprint(row);
}

export async function listBlueprints(
  tx: Reader,
  request: Paging & { specificationId?: string; ids?: string[] },
): Promise<Page<Blueprint>> {
  const where = and(
    eq(blueprints.projectId, tx.projectId),
    eqIfGiven(blueprints.specificationId, request.specificationId),
    request.ids && isAnyOf(blueprints.id, request.ids),
  );
  const query = tx.db
    .select(columns)
    .from(blueprints)
    .where(where)
    .orderBy(asc(blueprints.createdAt), asc(blueprints.id));
  return mapPage(await queryPage(tx, { table: blueprints, where, query }, request), presentBlueprint);
}
