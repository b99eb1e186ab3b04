import { z } from "zod";
import { id, listOf, path, text, wholeNumber } from "../../../base/fields.js";
import * as lists from "../../../domain/planning/edit-lists.js";
import { editGeneral } from "../../../domain/planning/edit-ticket.js";
import * as input from "../../../domain/tickets/input.js";
import { generalEditFields } from "../general-edit-fields.js";
import { clearable, defineOperation } from "./define-operation.js";

function listEdit<Add extends z.ZodType, Update extends z.ZodType, Key extends z.ZodType>(
  add: Add,
  update: Update,
  key: Key,
) {
  return z.object({
    ticketId: id,
    add: listOf(add).optional(),
    update: listOf(update).optional(),
    remove: listOf(key).optional(),
  });
}

const stepLink = z.object({ ticketId: id, stepIndex: wholeNumber, ...input.plannedFile.shape });

export const ticketPartOperations = {
  ticket_general_actions: defineOperation({
    summary:
      "Edits a ticket's own fields or moves it to another epic. Its lists have their own " +
      "operations: ticket_step_actions, ticket_criteria_actions, ticket_test_actions and ticket_contract_actions.",
    fields: z.object({ ticketId: id, ...generalEditFields }),
    example: { ticketId: "#7", priority: "high", addTags: ["security"] },
    run: editGeneral,
  }),
  ticket_step_actions: defineOperation({
    summary: "Adds, edits and removes steps. A step is named by its index before the call, from 0.",
    fields: listEdit(
      input.stepInput,
      z.object({
        index: wholeNumber,
        ...input.stepFields.partial().shape,
        clear: clearable(["action", "detail", "files"]),
      }),
      wholeNumber,
    ),
    example: {
      ticketId: "#7",
      add: [{ title: "Document it" }],
      update: [{ index: 0, detail: "Use a sliding window" }],
      remove: [1],
    },
    run: lists.editSteps,
  }),
  ticket_criteria_actions: defineOperation({
    summary: "Adds, rewords and removes acceptance criteria, named by id.",
    fields: listEdit(input.criterionInput, z.object({ id, description: text }), id),
    example: {
      ticketId: "#7",
      add: ["A locked account gets 423"],
      update: [{ id: "ac-0", description: "…" }],
      remove: ["ac-1"],
    },
    run: lists.editCriteria,
  }),
  ticket_test_actions: defineOperation({
    summary: "Adds, replaces and removes test commands, named by their text.",
    fields: listEdit(
      input.testCommand,
      z.object({ command: input.testCommand, newCommand: input.testCommand }),
      input.testCommand,
    ),
    example: {
      ticketId: "#7",
      add: ["npm run lint"],
      update: [{ command: "npm test", newCommand: "npm test -- auth" }],
    },
    run: lists.editTests,
  }),
  ticket_contract_actions: defineOperation({
    summary: "Adds, edits and removes the API documents that a ticket changes or uses, named by path.",
    fields: listEdit(
      input.contractInput,
      input.contractInput.partial({ role: true }).extend({ clear: clearable(["operations"]) }),
      path,
    ),
    example: { ticketId: "#7", add: [{ path: "openapi.yaml", role: "uses", operations: ["POST /sessions"] }] },
    run: lists.editContracts,
  }),
  link_step_file: defineOperation({
    summary: "Says that a step touches a file.",
    fields: stepLink,
    example: { ticketId: "#7", stepIndex: 0, path: "src/limiter.ts", action: "create" },
    run: lists.linkStepFile,
  }),
  unlink_step_file: defineOperation({
    summary: "Takes a file off a step.",
    fields: stepLink.partial({ action: true }),
    example: { ticketId: "#7", stepIndex: 0, path: "src/limiter.ts" },
    run: lists.unlinkStepFile,
  }),
};
