import type { Writer } from "../core/tenant.js";
import { inheritRepository } from "../lifecycle/specification-state.js";
import type { Specification, SpecificationFields } from "../specifications/specification.js";
import { updateSpecification } from "../specifications/specification.js";
import { requireChanges } from "./edits.js";
import { keepPlanSound } from "./gate/keep-sound.js";

export async function editSpecification(
  tx: Writer,
  { id }: Specification,
  fields: SpecificationFields,
): Promise<Specification> {
  requireChanges(fields);
  const specification = await updateSpecification(tx, id, fields);
  if (fields.repository !== undefined) await inheritRepository(tx, specification);
  await keepPlanSound(tx, specification, {});
  return specification;
}
