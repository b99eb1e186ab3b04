import { z } from "zod";
import { id, listOf, text, title } from "../../../base/fields.js";
import { createTicket } from "../../../domain/planning/create-ticket.js";
import { deleteTicket } from "../../../domain/planning/delete-ticket.js";
import { editSpecification } from "../../../domain/planning/edit-specification.js";
import { createEpic, deleteEpic, updateEpic } from "../../../domain/planning/epics.js";
import { importPlan } from "../../../domain/planning/import-plan.js";
import { importedEpicInput } from "../../../domain/tickets/imported-input.js";
import { ticketInput } from "../../../domain/tickets/input.js";
import { specificationFields } from "../specification-fields.js";
import { clearable, defineOperation } from "./define-operation.js";
import { blanketWaiver } from "./waivers.js";

const ticketExample = {
  title: "Rate-limit sign-in",
  description: "Slow down password guessing.",
  acceptanceCriteria: ["The sixth failure in a minute gets 429"],
  steps: [{ title: "Add the limiter", files: [{ path: "src/limiter.ts", action: "create" as const }] }],
  testCommands: ["npm test"],
};

export const structureOperations = {
  import_plan: defineOperation({
    summary: "Adds epics, tickets and dependencies in one call. dependsOn takes keys of this call, or ids.",
    fields: z.object({
      epics: listOf(importedEpicInput).min(1),
      waive: blanketWaiver.optional().describe("Waives what these checks find in the new epics and tickets"),
    }),
    example: {
      epics: [
        {
          title: "Hardening",
          description: "Protect the sign-in route.",
          tickets: [
            { key: "limit", ...ticketExample },
            {
              key: "alert",
              title: "Alert on lockouts",
              description: "…",
              acceptanceCriteria: ["…"],
              steps: [{ title: "…" }],
              dependsOn: ["limit"],
            },
          ],
        },
      ],
    },
    rest: 'Call list({type: "tickets", specificationId, fields: ["key"]}).',
    run: importPlan,
  }),
  update_spec: defineOperation({
    summary: "Edits the specification. A list that is given replaces the stored one.",
    fields: z.object({
      title: title.optional(),
      ...specificationFields,
      clear: clearable(["description", "goals", "requirements", "guardrails", "tags", "repository"]),
    }),
    example: { description: "Users sign in with a password.", goals: ["No password is stored in the clear"] },
    run: (tx, specification, { clear = [], ...fields }) => {
      const emptied = clear.map((name) => [name, name === "description" || name === "repository" ? null : []]);
      return editSpecification(tx, specification, { ...Object.fromEntries(emptied), ...fields });
    },
  }),
  create_epic: defineOperation({
    summary: "Adds an epic.",
    fields: z.object({ title, description: text.optional() }),
    example: { title: "Hardening", description: "Protect the sign-in route." },
    run: createEpic,
  }),
  update_epic: defineOperation({
    summary: "Edits an epic.",
    fields: z.object({ epicId: id, title: title.optional(), description: text.optional() }),
    example: { epicId: "epic_…", description: "Protect the sign-in route." },
    run: updateEpic,
  }),
  delete_epic: defineOperation({
    summary: "Deletes an epic, and with cascade its tickets.",
    fields: z.object({ epicId: id, cascade: z.boolean().optional() }),
    example: { epicId: "epic_…", cascade: true },
    destructive: true,
    run: deleteEpic,
  }),
  create_ticket: defineOperation({
    summary:
      'Adds a whole ticket to an epic, which list({type: "epics"}) finds. On a running plan it must raise no gate error.',
    fields: z.object({ epicId: id, ...ticketInput.shape }),
    example: { epicId: "epic_…", ...ticketExample },
    run: createTicket,
  }),
  delete_ticket: defineOperation({
    summary:
      "Deletes a ticket that is neither held nor done. To keep it on the record, cancel it with the ticket tool.",
    fields: z.object({ ticketId: id }),
    example: { ticketId: "#7" },
    destructive: true,
    run: deleteTicket,
  }),
};
