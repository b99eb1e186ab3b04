import { z } from "zod";
import { id } from "../../base/fields.js";
import { startPlanning } from "../../domain/planning/session.js";
import { writing } from "../call.js";
import { defineTool } from "../core/define-tool.js";
import { ALL_FINDINGS } from "./operations/status.js";

export const startPlanningSession = defineTool({
  name: "start_planning_session",
  description:
    "Open, or join, the planning session of a draft specification. Returns its phase and findings. Then plan with action_planning_session.",
  role: "write",
  input: z.object({ specificationId: id }),
  rest: ALL_FINDINGS,
  run: writing((tx, { specificationId }) => startPlanning(tx, specificationId)),
});
