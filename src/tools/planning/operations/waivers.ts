import { z } from "zod";
import { id, listOf, text } from "../../../base/fields.js";
import { LIMITS } from "../../../base/limits.js";
import { CHECKS } from "../../../domain/planning/gate/checks.js";
import { justify, unjustify } from "../../../domain/planning/justify.js";
import { defineOperation } from "./define-operation.js";

const waiver = z.object({ entityId: id, check: z.enum(Object.keys(CHECKS)), reason: text });

export const blanketWaiver = z.object({ checks: listOf(waiver.shape.check, 20).min(1), reason: text });

export const waiverOperations = {
  justify: defineOperation({
    summary: "Waives a gate finding, on the record.",
    fields: waiver.partial({ entityId: true }).extend({
      entityIds: listOf(id, 2 * LIMITS.ticketsPerSpecification)
        .optional()
        .describe("In place of entityId: many, each as its finding names it"),
    }),
    example: { entityId: "#7", check: "missing-tests", reason: "It changes only the manual." },
    run: justify,
  }),
  unjustify: defineOperation({
    summary: "Takes a waiver back.",
    fields: waiver.partial({ reason: true }),
    example: { entityId: "#7", check: "missing-tests" },
    run: unjustify,
  }),
};
