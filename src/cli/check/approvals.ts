import type { Git } from "../../base/git.js";
import type { Server } from "../../client/server.js";
import { ignoring } from "../../client/server-error.js";
import type { StandingApproval } from "../../domain/contracts/standing-approvals.js";
import type { Ticket } from "../../domain/tickets/ticket.js";
import { currentBranch } from "../repository/branches.js";
import { trailersIn } from "../repository/trailer.js";

export interface Whose {
  ticket?: string;
  branch?: string;
  repository?: string;
  /** Where the branch's own commits begin. */
  base: string;
}

/** What admins have approved for the branch's tickets. */
export async function approvalsOf(server: Server, git: Git, whose: Whose): Promise<StandingApproval[]> {
  async function list(filter: { ticketId: string } | { branch: string }): Promise<StandingApproval[]> {
    const args = { operation: "approvals", repository: whose.repository, ...filter };
    return (await server.tool<{ items: StandingApproval[] }>("workspace", args)).items;
  }
  if (whose.ticket !== undefined) return list({ ticketId: whose.ticket });

  const branch = whose.branch ?? (await currentBranch(git));
  const approvals = branch === undefined ? [] : await list({ branch });
  // A pipeline may run before the completion that names the branch.
  const trailers = await trailersIn(git, [`${whose.base}..HEAD`]);
  for (const ticketId of new Set(trailers.map(({ ticketNumber }) => `#${ticketNumber}`))) {
    const ticket = await server.tool<Ticket>("get", { type: "ticket", id: ticketId }).catch(ignoring("not_found"));
    // A ticket that has been submitted counts only on its own branch, which is listed above.
    const isSubmitted = branch !== undefined && ticket?.branch !== undefined;
    if (ticket && !isSubmitted) approvals.push(...(await list({ ticketId })));
  }
  return approvals;
}
