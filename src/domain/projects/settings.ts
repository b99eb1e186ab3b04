import { z } from "zod";
import type { Settings } from "../../db/schema/index.js";

export const DEFAULT_SETTINGS: Settings = {
  planningGate: true,
  completionGate: true,
  contractGate: true,
  reviewGate: true,
  reviewApprover: "admin",
  leaseSeconds: 3600,
};

export const settingsSchema = z.strictObject({
  planningGate: z.boolean().describe("A plan with an unwaived error cannot leave planning."),
  completionGate: z.boolean().describe("A ticket needs its criteria validated and its tests passed to be completed."),
  contractGate: z.boolean().describe("Breaking changes to guarded API documents are refused. Off keeps the reports."),
  reviewGate: z.boolean().describe("A specification whose tickets are all done waits for a review."),
  reviewApprover: z.enum(["admin", "write"]).describe("The least role that may approve a review."),
  leaseSeconds: z.int().min(1).max(31_536_000).describe("How long a claim lasts after its holder's last call."),
}) satisfies z.ZodType<Settings>;
