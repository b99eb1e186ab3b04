// A specification's status, which follows its tickets and which they follow.

import { and, eq, ne } from "drizzle-orm";
import { present } from "../../base/errors.js";
import type { SpecificationStatus } from "../../base/vocabulary.js";
import { NOW, specifications, tickets } from "../../db/schema/index.js";
import { NEEDS, raiseAttention } from "../core/raise-attention.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import type { Specification } from "../specifications/specification.js";
import { presentSpecification } from "../specifications/specification.js";
import { FINISHED, RUNNING } from "../specifications/states.js";
import { isUnfinished } from "../tickets/status.js";
import { inSpecification } from "../tickets/tickets-among.js";

export function stateWhenAllClosed(tx: Writer): SpecificationStatus {
  return tx.settings.reviewGate ? "ready_for_review" : "completed";
}

export function allAreClosed({ ticketCount, completedTicketCount, cancelledTicketCount }: Specification): boolean {
  return ticketCount === completedTicketCount && ticketCount + cancelledTicketCount > 0;
}

/** The one place where a specification's status changes. Its tickets follow in the same transaction. */
export async function moveSpecification(
  tx: Writer,
  { id, title, status: from }: Specification,
  status: SpecificationStatus,
  reason?: string,
): Promise<Specification> {
  const [row] = await tx.db
    .update(specifications)
    .set({
      status,
      ...(status === "planning" && { planningStartedAt: NOW, planningStartedBy: tx.caller.principal.name }),
      ...(status === "ready_for_review" && { reviewAskedAt: NOW }),
    })
    .where(and(eq(specifications.projectId, tx.projectId), eq(specifications.id, id)))
    .returning();
  const planIsRunning = RUNNING.includes(status);
  if (planIsRunning !== RUNNING.includes(from)) {
    await tx.db
      .update(tickets)
      .set({ planIsRunning })
      .where(and(inSpecification(tx, id), isUnfinished(), ne(tickets.planIsRunning, planIsRunning)));
  }
  const move = `from ${from} to ${status}`.replaceAll("_", " ");
  recordEvent(tx, `specification.${status}`, { id }, `Moved ${title} ${move}${reason ? `: ${reason}` : ""}`, { from });
  if (status === "ready_for_review") raiseAttention(tx, { id }, NEEDS.review({ id, title }));
  return presentSpecification(present(row));
}

/** After its counts have changed: the last ticket that closes ends the work, and one that opens takes it up again. */
export async function settleSpecification(tx: Writer, specification: Specification): Promise<Specification> {
  const { kind, status, ticketCount, completedTicketCount } = specification;
  if (kind === "inbox") return specification;
  if (RUNNING.includes(status) && allAreClosed(specification)) {
    return moveSpecification(tx, specification, stateWhenAllClosed(tx));
  }
  const hasWorkAgain = FINISHED.includes(status) && ticketCount > completedTicketCount;
  return hasWorkAgain ? moveSpecification(tx, specification, "in_progress") : specification;
}

/** Hands a specification's repository down to the tickets that name none of their own. */
export async function inheritRepository(tx: Writer, { id, repository }: Specification): Promise<void> {
  await tx.db
    .update(tickets)
    .set({ repository: repository ?? null })
    .where(and(inSpecification(tx, id), eq(tickets.hasOwnRepository, false)));
}
