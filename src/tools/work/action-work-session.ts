import { z } from "zod";
import { listOf, text } from "../../base/fields.js";
import { sourcePath, ticketInput } from "../../domain/tickets/input.js";
import { evidenceInput } from "../../domain/work/evidence.js";
import { recordProgress } from "../../domain/work/record-progress.js";
import { writing } from "../call.js";
import { defineTool } from "../core/define-tool.js";
import { jsonSchemaOf } from "../core/json-schema.js";
import { sessionId, ticketId } from "../shared-fields.js";

const essentials = ticketInput
  .pick({ title: true, description: true, acceptanceCriteria: true, steps: true })
  .required();

const discovery = z.object({
  summary: text,
  files: listOf(sourcePath).optional(),
  followUp: ticketInput
    .meta({
      advertised: jsonSchemaOf(essentials),
      description: "A new ticket, as create_ticket takes it, to follow this one",
    })
    .optional(),
});

export const actionWorkSession = defineTool({
  name: "action_work_session",
  description:
    "Record progress on a ticket that you hold, which renews the lease. discoveries reach the agents on related tickets. " +
    "If you cannot go on, send blockReason (held until someone sends clearBlock) or release (anyone may take it).",
  role: "write",
  input: z.object({
    ticketId,
    sessionId,
    ...evidenceInput.shape,
    notes: text.optional(),
    discoveries: listOf(discovery, 20).optional(),
    blockReason: text.optional(),
    clearBlock: z.boolean().optional(),
    release: z.boolean().optional(),
  }),
  example: {
    ticketId: "#7",
    sessionId: "ws_…",
    steps: [{ index: 0, completed: true }],
    notes: "Chose a sliding window.",
  },
  run: writing(recordProgress),
});
