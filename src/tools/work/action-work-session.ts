import { z } from "zod";
import { listOf, text } from "../../base/fields.js";
import { sourcePath, ticketInput } from "../../domain/tickets/input.js";
import { evidenceInput } from "../../domain/work/evidence.js";
import { recordProgress } from "../../domain/work/record-progress.js";
import type { Call } from "../call.js";
import { writing } from "../call.js";
import { defineTool, type Tool } from "../core/define-tool.js";
import { jsonSchemaOf } from "../core/json-schema.js";
import { sessionId, ticketId } from "../shared-fields.js";
import { showProgress } from "./show-work.js";

const essentials = z.object({ title: text, description: text, acceptanceCriteria: listOf(text), steps: listOf(text) });

const discovery = z.object({
  summary: text,
  files: listOf(sourcePath).optional(),
  followUp: ticketInput
    .meta({
      advertised: jsonSchemaOf(essentials),
      description: "A new ticket, to follow this one",
    })
    .optional(),
});

const tool = defineTool({
  name: "action_work_session",
  description:
    "Record progress on a ticket that you hold, which renews the lease. Read newComments in the answer. discoveries " +
    "reach the agents on related tickets. To stop, send blockReason (a question for a person), failure (you tried, and " +
    "it went wrong) or release (you just give it back).",
  role: "write",
  input: z.object({
    ticketId,
    sessionId,
    ...evidenceInput.shape,
    notes: text.optional(),
    discoveries: listOf(discovery, 20).optional(),
    blockReason: text.optional(),
    failure: text.optional(),
    clearBlock: z.boolean().optional(),
    release: z.boolean().optional(),
    awaitApproval: z
      .boolean()
      .optional()
      .describe("Release it, and keep it pending until an admin decides on its proposal"),
  }),
  example: {
    ticketId: "#7",
    sessionId: "ws_…",
    steps: [{ index: 0, completed: true }],
    notes: "Chose a sliding window.",
  },
  run: async (args, call: Call) => showProgress(await writing(recordProgress)(args, call), call),
});

// The refusal of a breaking change names `awaitApproval` at the one moment when it is of use.
export const actionWorkSession: Tool<Call> = { ...tool, shortened: { awaitApproval: false } };
