import { LIMITS } from "../../base/limits.js";
import { shortened } from "../../base/text.js";
import { isClosed } from "../../base/vocabulary.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import type { Specification } from "../specifications/specification.js";
import { dependentsOf } from "../tickets/load-tickets.js";
import type { Holder } from "../tickets/session.js";
import { tell } from "../tickets/thread.js";
import type { TicketBrief, TicketRow } from "../tickets/ticket.js";
import { labelOf, numberOf, numbersOf } from "../tickets/ticket.js";
import { endSessions } from "./claims.js";
import { addEdges, edgesBetween, removeEdges } from "./dependencies.js";
import { recordDropped } from "./dropped.js";
import { mayYetStart, requireMayLetGo } from "./merge-guard.js";
import { setStage } from "./set-stage.js";
import { settleSpecification } from "./specification-state.js";
import { requireTransition } from "./transitions.js";

export interface Finished {
  ticket: TicketRow;
  unblocked: TicketBrief[];
  specification: Specification;
}

/** Makes a ticket done, with the evidence that `ticket` holds. The caller has recorded why. */
export async function finishTicket(tx: Writer, ticket: TicketRow): Promise<Finished> {
  const { specification, ready, at } = await setStage(tx, ticket, "done", ticket);
  return {
    ticket: {
      ...ticket,
      stage: "done",
      status: "done",
      completedAt: at,
      updatedAt: at,
      claim: null,
      abandonedAt: null,
      submittedAt: null,
      cancelledAt: null,
      blockReason: null,
      blockedAt: null,
      questionId: null,
    },
    unblocked: ready,
    specification: await settleSpecification(tx, specification),
  };
}

async function closeAsCancelled(tx: Writer, ticket: TicketRow, reason: string, session?: Holder): Promise<void> {
  await endSessions(tx, { ticketId: ticket.id }, { byHolder: session !== undefined });
  const { specification } = await setStage(tx, ticket, "cancelled");
  await recordDropped(tx, [{ ticket, kind: "cancelled", text: reason }]);
  await settleSpecification(tx, specification);
}

/**
 * Its dependents take over its dependencies. They also keep their edge to it, so that they wait again if it is
 * reopened. `session` is the caller's own, where the holder does this.
 */
export async function cancelTicket(tx: Writer, ticket: TicketRow, reason: string, session?: Holder): Promise<void> {
  requireTransition("cancel", ticket);
  const dependents = await dependentsOf(tx, [ticket.id]);
  if (ticket.status === "merging" || mayYetStart(dependents))
    await requireMayLetGo(tx, [ticket.id], { withUpstream: false });
  await addEdges(tx, edgesBetween(dependents, ticket.dependsOn));
  await tell(tx, [ticket], `Cancelled: ${reason}`);
  const news = `${labelOf(ticket)}, which this waited for, was cancelled, so its work will not be there: ${reason}`;
  await tell(
    tx,
    dependents.filter((each) => !isClosed(each)),
    shortened(news, LIMITS.noticeCharacters),
  );
  recordEvent(tx, "ticket.cancelled", ticket, `Cancelled ${labelOf(ticket)}: ${reason}`, numberOf(ticket));
  await closeAsCancelled(tx, ticket, reason, session);
}

/** The parts, which have been added already, take the ticket's place for its dependents. */
export async function replaceTicket(
  tx: Writer,
  ticket: TicketRow,
  parts: { id: string; ticketNumber: number }[],
  session?: Holder,
): Promise<void> {
  const dependents = await dependentsOf(tx, [ticket.id]);
  const partIds = parts.map(({ id }) => id);
  await addEdges(tx, edgesBetween(dependents, partIds));
  await removeEdges(tx, edgesBetween(dependents, [ticket.id]));
  const split = `${labelOf(ticket)} was split into ${numbersOf(parts)}`;
  await tell(tx, [ticket], `${split}.`);
  await tell(
    tx,
    dependents.filter((each) => !isClosed(each)),
    `${split}. This now waits for them.`,
  );
  recordEvent(tx, "ticket.split", ticket, split, { ...numberOf(ticket), partIds });
  await closeAsCancelled(tx, ticket, `Split into ${numbersOf(parts)}`, session);
}
