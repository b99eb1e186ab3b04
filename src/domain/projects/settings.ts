import { z } from "zod";
import { LIMITS } from "../../base/limits.js";
import { CLAIM_ORDERS } from "../../base/vocabulary.js";
import type { Settings } from "../../db/schema/index.js";
import { dateOf } from "../../diff/policy/dates.js";
import { PolicyError, readPolicy } from "../../diff/policy/policy.js";
import type { CompareOptions } from "../../diff/result.js";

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

const policy = z.record(z.string(), z.unknown()).superRefine((value, context) => {
  try {
    readPolicy(value);
  } catch (error) {
    if (!(error instanceof PolicyError)) throw error;
    context.addIssue({ code: "custom", message: error.message });
  }
  // Every write reads its project's settings.
  if (Buffer.byteLength(JSON.stringify(value)) > LIMITS.policyBytes) {
    context.addIssue({
      code: "custom",
      message: `It is over ${LIMITS.policyBytes} bytes. Remove accepted changes that have landed.`,
    });
  }
});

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
  policy: policy
    .nullish()
    .describe(
      "What the contract gate and specdiff_compare excuse: `policy` as in specyard.yaml. It is replaced whole.",
    ),
}) satisfies z.ZodType<Settings>;

/** The engine's options for a project's policy. None where it has no policy, since then no verdict depends on the day. */
export function policyOf(settings: Settings): Pick<CompareOptions, "policy" | "today"> {
  const own = readPolicy(settings.policy);
  return Object.keys(own).length > 0 ? { policy: own, today: dateOf(new Date()) } : {};
}
