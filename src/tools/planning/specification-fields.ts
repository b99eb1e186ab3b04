import { listOf, text, title } from "../../base/fields.js";
import { repository } from "../../domain/tickets/input.js";

export const specificationFields = {
  description: text.optional(),
  goals: listOf(text).optional(),
  requirements: listOf(text).optional(),
  guardrails: listOf(text).optional().describe("What agents must not do"),
  repository: repository.optional(),
  tags: listOf(title).optional(),
};
