import { z } from "zod";
import { Refusal } from "../../../base/errors.js";
import { id } from "../../../base/fields.js";
import { quoted } from "../../../base/text.js";
import { planningStatus } from "../../../domain/planning/planning-status.js";
import { getSpecification } from "../../../domain/specifications/specification.js";
import { reading } from "../../call.js";
import type { Action } from "../../core/define-tool.js";
import { anyOperation, type Operation } from "./define-operation.js";

export const ALL_FINDINGS = 'Call action_planning_session with the operation {type: "get_planning_status"}.';

/** It describes the other operations, so it is handed the table that it stands in. */
export function statusOperation(actions: ReadonlyMap<string, Action<never>>): Operation {
  return anyOperation({
    summary:
      "The phase, the gate's findings and operations that would mend them. With describe, one operation's schema.",
    role: "read",
    fields: z.object({ describe: id.optional() }),
    example: { describe: "create_ticket" },
    run: reading(async (tx, { specificationId, operation: { describe } }) => {
      const specification = await getSpecification(tx, specificationId);
      if (describe === undefined) return planningStatus(tx, specification);
      const action = actions.get(describe);
      if (action)
        return { operation: describe, schema: action.schema.properties?.operation, example: action.example?.operation };
      const valid = [...actions.keys()];
      throw new Refusal(
        "invalid_arguments",
        `There is no operation ${quoted(describe)}. Give one of: ${valid.join(", ")}.`,
        { valid },
      );
    }),
  });
}
