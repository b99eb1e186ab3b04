import { z } from "zod";
import { title } from "../../base/fields.js";
import { claimTicket } from "../../domain/work/claim-ticket.js";
import type { Call } from "../call.js";
import { defineTool } from "../core/define-tool.js";
import { readyFilter, ticketId } from "../shared-fields.js";
import { proposalGuides } from "./proposal-guide.js";

export const startWorkSession = defineTool({
  name: "start_work_session",
  description:
    "Claim a ticket, and get all that you need to do it. Leave ticketId out to take the next ready one: no two agents " +
    "get the same. With none to take it returns ticket: null and a reason that says whether to wait or stop. Keep the " +
    "sessionId. The claim lapses at leaseExpiresAt unless you report progress.",
  role: "write",
  input: z.object({
    ticketId: ticketId.optional(),
    agent: title.optional().describe("Your name, shown to the team"),
    ...readyFilter,
  }),
  example: { specificationId: "spec_…", agent: "worker-1" },
  rest: 'Call list with this ticketId and the type "work_sessions" or "blueprints", or get_dependency_tree with it.',
  async run(args, { tenant, publicUrl }: Call) {
    const claim = await tenant.write((tx) => claimTicket(tx, args));
    return claim.ticket === null ? claim : { ...claim, howToPropose: proposalGuides(claim, publicUrl) };
  },
});
