import { z } from "zod";
import { title } from "../../base/fields.js";
import { LIMITS } from "../../base/limits.js";
import { claimOrWait } from "../../domain/work/wait-for-claim.js";
import type { Call } from "../call.js";
import { defineTool } from "../core/define-tool.js";
import { readyFilter, ticketId } from "../shared-fields.js";
import { showClaim } from "./show-work.js";

export const startWorkSession = defineTool({
  name: "start_work_session",
  description:
    "Claim a ticket, and get all that you need to do it. Leave ticketId out to take the next ready one: no two agents " +
    "get the same. With none it returns ticket: null, and next says whether to wait or stop. Keep the sessionId. The " +
    "claim lapses at leaseExpiresAt unless you report progress.",
  role: "write",
  input: z.object({
    ticketId: ticketId.optional(),
    agent: title.optional().describe("Your own name, the same in every call"),
    resume: z.boolean().optional().describe("Get back the ticket that agent holds, if any"),
    waitSeconds: z
      .int()
      .min(0)
      .max(LIMITS.waitSeconds)
      .optional()
      .describe(`Wait for a ticket, up to ${LIMITS.waitSeconds}`),
    ...readyFilter,
  }),
  example: { agent: "worker-1", resume: true, orderBy: "priority", waitSeconds: LIMITS.waitSeconds },
  rest: 'Call list with this ticketId and the type "comments", "work_sessions" or "blueprints", or get_dependency_tree with it.',
  async run(args, call: Call) {
    const claim = await claimOrWait(call.tenant, args, call.signal);
    return claim.ticket === null ? claim : showClaim(claim, call);
  },
});
