import { z } from "zod";
import { text, title } from "../../base/fields.js";
import { completeTicket } from "../../domain/work/complete-ticket.js";
import { evidenceInput } from "../../domain/work/evidence.js";
import type { Call } from "../call.js";
import { writing } from "../call.js";
import { defineTool } from "../core/define-tool.js";
import { sessionId, ticketId } from "../shared-fields.js";
import { showCompletion } from "./show-work.js";

export const completeWorkSession = defineTool({
  name: "complete_work_session",
  description:
    "Finish a ticket that you hold. It is refused unless every acceptance criterion is validated or waived, every " +
    "testCommand's latest run passed, and each contract that it changes has a proposal that breaks no client. Send the " +
    "evidence here, or earlier with action_work_session. Report only what you ran. Give branch and commit: with awaitMerge, or where the team wants it, it is done once merged.",
  role: "write",
  input: z.object({
    ticketId,
    sessionId,
    summary: text,
    branch: title.optional(),
    commit: title.optional(),
    awaitMerge: z.boolean().optional(),
    noChange: z.boolean().optional().describe("It needed no commit"),
    ...evidenceInput.shape,
  }),
  example: {
    ticketId: "#7",
    sessionId: "ws_…",
    summary: "Added the limiter.",
    acceptanceCriteria: [{ id: "ac-0", validated: true, evidence: "limiter.test.ts" }],
    tests: [{ command: "npm test", passed: true }],
  },
  rest: "Call get_next_actionable_tickets for the tickets that are ready now.",
  run: async (args, call: Call) => showCompletion(await writing(completeTicket)(args, call), call),
});
