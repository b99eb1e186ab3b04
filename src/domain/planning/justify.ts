import { and, eq } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { justifications } from "../../db/schema/index.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { getBlueprint } from "../specifications/blueprint.js";
import { getEpic } from "../specifications/epic.js";
import type { Specification } from "../specifications/specification.js";
import { locateTicket } from "../tickets/resolve-tickets.js";
import type { Confirmation } from "./edits.js";
import { keepPlanSound } from "./gate/keep-sound.js";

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

export async function justify(
  tx: Writer,
  specification: Specification,
  { entityId, check, reason }: Waiver & { reason: string },
): Promise<Confirmation> {
  const entity = await findEntity(tx, specification, entityId);
  const { projectId, specificationId, entityId: entityColumn, check: checkColumn } = justifications;
  const record = { reason, by: tx.caller.principal.name };
  await tx.db
    .insert(justifications)
    .values({ projectId: tx.projectId, specificationId: specification.id, entityId: entity.id, check, ...record })
    .onConflictDoUpdate({ target: [projectId, specificationId, entityColumn, checkColumn], set: record });
  const message = `Waived ${check} for ${entity.title}`;
  recordEvent(tx, "finding.justified", { ...entity, specificationId: specification.id }, `${message}: ${reason}`, {
    check,
  });
  return { id: entity.id, message };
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
