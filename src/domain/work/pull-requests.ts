import { Refusal } from "../../base/errors.js";
import type { PullRequest } from "../../db/schema/index.js";
import type { Writer } from "../core/tenant.js";
import { catchUp } from "../forges/catch-up.js";
import { addLink, describeLink } from "../merge/links.js";
import { findTicket } from "../tickets/ticket.js";

export async function linkPullRequest(
  tx: Writer,
  request: { ticketId: string; url: string; title?: string },
): Promise<PullRequest & { ticketId: string }> {
  const described = describeLink(request.url);
  const ticket = await findTicket(tx, request.ticketId);
  if (!["active", "merging", "done"].includes(ticket.status)) {
    throw new Refusal(
      "invalid_state",
      `#${ticket.ticketNumber} is ${ticket.status}; a pull request belongs to an active or done ticket. ` +
        `Claim it first with start_work_session({ticketId: "${ticket.id}"}).`,
      { status: ticket.status },
    );
  }
  const link = await addLink(tx, ticket, { ...described, title: request.title });
  await catchUp(tx, ticket.id);
  return { ...link, ticketId: ticket.id };
}
