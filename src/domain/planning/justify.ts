import { and, eq, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { groupBy, unique } from "../../base/lists.js";
import { counted, quoted } from "../../base/text.js";
import { blueprints, epics, justifications, NOW, tickets } from "../../db/schema/index.js";
import { textArray } from "../../db/statement.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { getBlueprint } from "../specifications/blueprint.js";
import { getEpic } from "../specifications/epic.js";
import type { Specification } from "../specifications/specification.js";
import { locateTicket } from "../tickets/resolve-tickets.js";
import type { Confirmation } from "./edits.js";
import { keepPlanSound } from "./gate/keep-sound.js";
import { reviewPlan } from "./gate/review-plan.js";

interface Waiver {
  entityId: string;
  check: string;
}

async function findEntity(
  tx: Writer,
  specification: Specification,
  id: string,
): Promise<{ id: string; title: string }> {
  if (id === specification.id) return specification;
  if (id.startsWith("epic_")) return getEpic(tx, id, specification.id);
  if (id.startsWith("bp_")) return getBlueprint(tx, id, specification.id);
  return locateTicket(tx, id, specification.id);
}

async function requireEntities(tx: Writer, { id }: Specification, entityIds: string[]): Promise<void> {
  const inside = [epics, blueprints, tickets].map(
    (table) => sql`select id from ${table} where specification_id = ${id} and project_id = ${tx.projectId}`,
  );
  const [unknown] = await tx.db
    .select({ id: sql<string>`id` })
    .from(
      sql`(select unnest(${textArray(entityIds)}) except (select ${id} union ${sql.join(inside, sql` union `)})) rest(id)`,
    )
    .limit(1);
  if (!unknown) return;
  throw new Refusal(
    "not_found",
    `This specification has nothing with the id ${quoted(unknown.id)}. Give each entityId as get_planning_status shows it.`,
  );
}

async function storeWaivers(
  tx: Writer,
  { id }: Specification,
  { check, reason }: { check: string; reason: string },
  entityIds: string[],
): Promise<void> {
  const { projectId, specificationId, entityId, check: checkColumn } = justifications;
  const by = tx.caller.principal.name;
  await tx.db
    .insert(justifications)
    .select(sql`select ${tx.projectId}, ${id}, unnest(${textArray(entityIds)}), ${check}, ${reason}, ${by}, ${NOW}`)
    .onConflictDoUpdate({ target: [projectId, specificationId, entityId, checkColumn], set: { reason, by } });
}

async function justifyOne(
  tx: Writer,
  specification: Specification,
  { entityId, check, reason }: Waiver & { reason: string },
): Promise<Confirmation> {
  const entity = await findEntity(tx, specification, entityId);
  await storeWaivers(tx, specification, { check, reason }, [entity.id]);
  const message = `Waived ${check} for ${entity.title}`;
  recordEvent(tx, "finding.justified", { ...entity, specificationId: specification.id }, `${message}: ${reason}`, {
    check,
  });
  return { id: entity.id, message };
}

export interface BlanketWaiver {
  checks: string[];
  reason: string;
}

/** Waives what these checks find in these entities now, and nothing that they may find later. Returns how much. */
export async function waiveFindings(
  tx: Writer,
  specification: Specification,
  { checks, reason }: BlanketWaiver,
  entityIds: string[],
): Promise<number> {
  const named = new Set(entityIds);
  const { findings } = await reviewPlan(tx, specification);
  const waived = findings.filter(({ check, entityId }) => checks.includes(check) && named.has(entityId));
  for (const [check, found] of groupBy(waived, (finding) => finding.check)) {
    await storeWaivers(tx, specification, { check, reason }, unique(found.map(({ entityId }) => entityId)));
    const summary = `Waived ${counted(found.length, `${check} finding`)} in ${specification.title}: ${reason}`;
    recordEvent(tx, "finding.justified", specification, summary, { check });
  }
  return waived.length;
}

/** What a ticket was allowed to lack, as an imported one may lack steps, its parts may lack too. */
export async function inheritWaivers(
  tx: Writer,
  { id }: Specification,
  fromId: string,
  partIds: string[],
): Promise<void> {
  await tx.db.insert(justifications).select(
    sql`select project_id, specification_id, unnest(${textArray(partIds)}), "check", reason, "by", created_at
      from justifications where project_id = ${tx.projectId} and specification_id = ${id} and entity_id = ${fromId}
      and starts_with("check", 'missing-')`,
  );
}

/** One finding, or with `entityIds` that check's findings in many. */
export async function justify(
  tx: Writer,
  specification: Specification,
  { entityId, entityIds, check, reason }: { entityId?: string; entityIds?: string[]; check: string; reason: string },
): Promise<Confirmation> {
  if (entityId !== undefined && !entityIds) return justifyOne(tx, specification, { entityId, check, reason });
  if (entityId !== undefined || !entityIds)
    throw new Refusal("invalid_arguments", "Give entityId, or entityIds for many.");
  await requireEntities(tx, specification, entityIds);
  const count = await waiveFindings(tx, specification, { checks: [check], reason }, entityIds);
  return { id: specification.id, message: `Waived ${counted(count, `${check} finding`)}` };
}

export async function unjustify(
  tx: Writer,
  specification: Specification,
  { entityId, check }: Waiver,
): Promise<Confirmation> {
  const entity = await findEntity(tx, specification, entityId);
  const removed = await tx.db
    .delete(justifications)
    .where(
      and(
        eq(justifications.projectId, tx.projectId),
        eq(justifications.specificationId, specification.id),
        eq(justifications.entityId, entity.id),
        eq(justifications.check, check),
      ),
    )
    .returning({ check: justifications.check });
  if (removed.length === 0) {
    throw new Refusal(
      "not_found",
      `${check} is not waived for ${entity.id}. get_planning_status lists what is, as waived.`,
    );
  }
  await keepPlanSound(tx, specification, { edited: [entity.id] });
  const message = `Took back the waiver of ${check} for ${entity.title}`;
  recordEvent(tx, "finding.unjustified", { ...entity, specificationId: specification.id }, message, { check });
  return { id: entity.id, message };
}
