import { z } from "zod";
import { id, text } from "../../base/fields.js";
import { reopenSpecification as reopen } from "../../domain/planning/session.js";
import { writing } from "../call.js";
import { defineTool } from "../core/define-tool.js";

export const reopenSpecification = defineTool({
  name: "reopen_specification",
  description:
    "Take a specification back to planning, for a large rework. Work in hand carries on; new claims wait until " +
    "complete_planning_session. Single changes need no reopening.",
  role: "write",
  input: z.object({ specificationId: id, reason: text.optional() }),
  run: writing((tx, { specificationId, reason }) => reopen(tx, specificationId, reason)),
});
