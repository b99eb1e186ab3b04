import { z } from "zod";
import { CLAIM_ORDERS } from "../../base/vocabulary.js";
import type { Settings } from "../../db/schema/index.js";

export const DEFAULT_SETTINGS: Settings = {
  planningGate: true,
  completionGate: true,
  contractGate: true,
  reviewGate: true,
  mergeGate: false,
  reviewApprover: "admin",
  leaseSeconds: 3600,
  maxAttempts: 3,
  claimOrder: "complexity",
};

export const settingsSchema = z.strictObject({
  planningGate: z.boolean().describe("A plan with an unwaived error cannot leave planning."),
  completionGate: z.boolean().describe("A ticket needs its criteria validated and its tests passed to be completed."),
  contractGate: z.boolean().describe("Breaking changes to guarded API documents are refused. Off keeps the reports."),
  reviewGate: z.boolean().describe("A specification whose tickets are all done waits for a review."),
  mergeGate: z.boolean().describe("A completed ticket is `merging` until its commit is reported as merged."),
  reviewApprover: z.enum(["admin", "write"]).describe("The least role that may approve a review."),
  leaseSeconds: z.int().min(1).max(31_536_000).describe("How long a claim lasts after its holder's last call."),
  maxAttempts: z.int().min(1).max(1000).describe("After this many failures a ticket is blocked, and needs a person."),
  claimOrder: z.enum(CLAIM_ORDERS).describe("The order of a claim that names none."),
}) satisfies z.ZodType<Settings>;
