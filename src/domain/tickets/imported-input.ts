// What `import_plan` takes beyond a planned ticket: what has happened to it in the tool that it comes from.
import { z } from "zod";
import { id, listOf, text, title } from "../../base/fields.js";
import { LIMITS } from "../../base/limits.js";
import { CLOSED } from "../../base/vocabulary.js";
import { instant, planEpicInput, stepFields, ticketInput } from "./input.js";

export const link = z.url({ protocol: /^https?$/, error: "must be an http or https address" }).max(2000);

const date = instant.refine((moment) => moment >= "1970", "must be in 1970 or later");

export const source = z.object({
  format: id,
  name: title,
  id: title,
  url: link.optional(),
  fingerprint: id.optional(),
});

export const importedTicketInput = ticketInput.extend({
  steps: listOf(z.union([stepFields.extend({ completed: z.boolean().optional() }), title])).optional(),
  source: source.optional().describe("Where it comes from. A specification takes each source once."),
  closed: z
    .object({ as: z.enum(CLOSED), at: date.optional(), reason: text.optional() })
    .optional()
    .describe("History: it was closed in its source. The review shows it as imported."),
  blockReason: text.optional().describe("It waits until a person answers this"),
  comments: listOf(z.object({ text, author: title.optional(), createdAt: date.optional() })).optional(),
  discoveredFrom: id.optional().describe("A key of this call, or an id"),
});

export const importedEpicInput = planEpicInput.extend({
  tickets: listOf(importedTicketInput, LIMITS.ticketsPerImport).optional(),
});

export type ImportedTicketInput = z.infer<typeof importedTicketInput>;
export type ImportedEpicInput = z.infer<typeof importedEpicInput>;
