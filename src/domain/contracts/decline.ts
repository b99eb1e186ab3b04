import { and, eq } from "drizzle-orm";
import { proposals, tickets } from "../../db/schema/index.js";
import type { Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";
import { withinListLimit } from "../tickets/list-limit.js";
import { findTicket, labelOf } from "../tickets/ticket.js";
import { nothingWaits } from "./approve.js";

/** Takes a proposal off the admins' list until it is sent again. It stays stored, and the gate goes on refusing it. */
export async function declineProposal(
  tx: Writer,
  { ticketId, reason }: { ticketId: string; reason: string },
): Promise<{ ticketId: string; message: string }> {
  const ticket = await findTicket(tx, ticketId);
  const declined = await tx.db
    .update(proposals)
    .set({ needsApproval: false })
    .where(
      and(eq(proposals.projectId, tx.projectId), eq(proposals.ticketId, ticket.id), eq(proposals.needsApproval, true)),
    )
    .returning({ ticketId: proposals.ticketId });
  if (declined.length === 0) throw nothingWaits(ticket);

  const note = `${tx.caller.name} declined the breaking change: ${reason}`;
  await tx.db
    .update(tickets)
    .set({ reviewNotes: withinListLimit([...ticket.reviewNotes, note], "review notes") })
    .where(and(eq(tickets.projectId, tx.projectId), eq(tickets.id, ticket.id)));
  const summary = `Declined the breaking change of ${labelOf(ticket)}`;
  await recordEvent(tx, "contract.declined", ticket, `${summary}: ${reason}`);
  return { ticketId: ticket.id, message: `${summary}. Its holder is told why on the next try to complete it.` };
}
