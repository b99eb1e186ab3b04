import { z } from "zod";
import { title } from "../../base/fields.js";
import { LIMITS } from "../../base/limits.js";
import { claimOrWait } from "../../domain/work/wait-for-claim.js";
import type { Call } from "../call.js";
import { defineTool, type Tool } from "../core/define-tool.js";
import { readyFilter, ticketId } from "../shared-fields.js";
import { showClaim } from "./show-work.js";

const tool = defineTool({
  name: "start_work_session",
  description:
    "Claim a ticket, and get all that you need to do it. Without ticketId it takes the next ready one. With none it " +
    "returns ticket: null, and next says whether to wait or stop. Keep the sessionId. The claim lapses at " +
    "leaseExpiresAt without progress.",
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
    leaseSeconds: z.int().min(1).max(3600).optional().describe("A lease shorter than the project's, for this session"),
    ...readyFilter,
    orNoRepository: z.boolean().optional().describe("With repository: also the tickets that name none"),
  }),
  example: { agent: "worker-1", resume: true, orderBy: "priority", waitSeconds: LIMITS.waitSeconds },
  rest: 'Call list with this ticketId and the type "comments", "work_sessions" or "blueprints", or get_dependency_tree with it.',
  async run(args, call: Call) {
    const claim = await claimOrWait(call.tenant, args, call.signal);
    return claim.ticket === null ? claim : showClaim(claim, call);
  },
});

// Both are for a runner. A model that chose a short lease, which must be renewed on a timer, would lose its ticket.
export const startWorkSession: Tool<Call> = { ...tool, shortened: { leaseSeconds: false, orNoRepository: false } };
