import { z } from "zod";
import { id } from "../../base/fields.js";
import { completePlanning } from "../../domain/planning/session.js";
import { writing } from "../call.js";
import { defineTool } from "../core/define-tool.js";
import { ALL_FINDINGS } from "./operations/status.js";

export const completePlanningSession = defineTool({
  name: "complete_planning_session",
  description:
    "Run the Planning Review gate. With passed: true the tickets can be claimed. Otherwise the session stays open: " +
    "mend the findings of severity error and call again.",
  role: "write",
  input: z.object({ specificationId: id }),
  rest: ALL_FINDINGS,
  run: writing((tx, { specificationId }) => completePlanning(tx, specificationId)),
});
