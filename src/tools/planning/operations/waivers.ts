import { z } from "zod";
import { id, text } from "../../../base/fields.js";
import { CHECKS } from "../../../domain/planning/gate/checks.js";
import { justify, unjustify } from "../../../domain/planning/justify.js";
import { defineOperation } from "./define-operation.js";

const waiver = z.object({ entityId: id, check: z.enum(Object.keys(CHECKS)), reason: text });

export const waiverOperations = {
  justify: defineOperation({
    summary: "Waives a gate finding, on the record.",
    fields: waiver,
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
