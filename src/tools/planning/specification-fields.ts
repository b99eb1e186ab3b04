import { listOf, text, title } from "../../base/fields.js";

export const specificationFields = {
  description: text.optional(),
  goals: listOf(text).optional(),
  requirements: listOf(text).optional(),
  guardrails: listOf(text).optional().describe("What agents must not do"),
  tags: listOf(title).optional(),
};
