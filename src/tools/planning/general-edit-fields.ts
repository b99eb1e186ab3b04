import { id, listOf, title } from "../../base/fields.js";
import { ticketInput } from "../../domain/tickets/input.js";
import { clearable } from "./operations/define-operation.js";

export const generalEditFields = {
  ...ticketInput
    .pick({ title: true, description: true, complexity: true, priority: true, estimatedMinutes: true })
    .partial().shape,
  ...ticketInput.pick({ notBefore: true, assignee: true, repository: true }).shape,
  epicId: id.optional(),
  addTags: listOf(title).optional(),
  removeTags: listOf(title).optional(),
  clear: clearable(["description", "estimatedMinutes", "tags", "notBefore", "assignee", "repository"]),
};
