import { landMergedProposal } from "../contracts/land-merged.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { mergeTicket, noteMerge } from "../lifecycle/merging.js";
import { isSameCommit } from "../tickets/checks.js";
import type { Ticket, TicketBrief } from "../tickets/ticket.js";
import { findTicket, getTicket, labelOf, numberOf, presentTicket } from "../tickets/ticket.js";

export interface Merge {
  ticketId: string;
  commit: string;
}

/** The ticket's work is in the default branch. The same commit again changes nothing, even after a reopening. */
export async function reportMerge(
  tx: Writer,
  { ticketId, commit }: Merge,
): Promise<{ ticket: Ticket; unblocked: TicketBrief[] }> {
  const ticket = await findTicket(tx, ticketId);
  if (ticket.mergedCommits.some((known) => isSameCommit(known, commit)))
    return { ticket: presentTicket(ticket), unblocked: [] };
  if (ticket.status === "done") {
    // A second reporter may know the same merge by another commit, and must not be believed after a reopening either.
    return { ticket: presentTicket(await noteMerge(tx, ticket, commit)), unblocked: [] };
  }
  const landed = ticket.proposed ? await landMergedProposal(tx, ticket, tx.caller.principal.name) : ticket;
  recordEvent(tx, "ticket.merged", ticket, `${labelOf(ticket)} was merged as ${commit}`, {
    ...numberOf(ticket),
    commit,
  });
  const { unblocked } = await mergeTicket(tx, landed, commit);
  return { ticket: await getTicket(tx, ticket.id), unblocked };
}
