import { and, eq, isNull, ne } from "drizzle-orm";
import { present, Refusal } from "../../base/errors.js";
import type { SpecificationStatus } from "../../base/vocabulary.js";
import { NOW, specifications, tickets } from "../../db/schema/index.js";
import type { Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";
import { presentSpecification, type Specification } from "./specification.js";

/** The states in which tickets can be claimed. */
export const RUNNING: readonly SpecificationStatus[] = ["ready", "in_progress"];

/** For each state, the call that leads on from it. `$` stands for the specification's argument. */
const WAY_ON: Record<SpecificationStatus, string> = {
  draft: "Call start_planning_session({$}) to plan it.",
  planning: "Plan with action_planning_session, then call complete_planning_session({$}).",
  ready: "Call start_work_session({$}) to work on it.",
  in_progress: "Call start_work_session({$}) to work on it; get_blocked_tickets({$}) says what holds up the rest.",
  ready_for_review: 'Call review_specification({$, action: "start"}), or reopen_specification({$}) to add work.',
  in_review: 'Call review_specification({$, action: "approve"}), or with action "request_changes".',
  reviewed: 'Call review_specification({$, action: "complete"}), or reopen_specification({$}) to add work.',
  completed: "Call reopen_specification({$}) to add work.",
  archived: "Call reopen_specification({$}) to take it up again.",
};

export function wayOn({ id, status }: Pick<Specification, "id" | "status">): string {
  return WAY_ON[status].replaceAll("$", `specificationId: "${id}"`);
}

export function requireState(
  specification: Specification,
  allowed: readonly SpecificationStatus[],
  what: string,
): void {
  const { id, status } = specification;
  if (allowed.includes(status)) return;
  const needsReopening = allowed.includes("planning") && status !== "draft";
  const advice = needsReopening
    ? `To change its plan, call reopen_specification({specificationId: "${id}"}), edit, then complete_planning_session.`
    : wayOn(specification);
  throw new Refusal(
    "invalid_state",
    `The specification is ${status}, and ${what} works only while it is ${allowed.join(" or ")}. ${advice}`,
    { specificationId: id, status },
  );
}

export function stateWhenAllDone(tx: Writer): SpecificationStatus {
  return tx.settings.reviewGate ? "ready_for_review" : "completed";
}

/** The one place where a specification's status changes. Its tickets follow in the same transaction. */
export async function moveSpecification(
  tx: Writer,
  { id, title, status: from }: Specification,
  status: SpecificationStatus,
  reason?: string,
): Promise<Specification> {
  const session = status === "planning" ? { planningStartedAt: NOW, planningStartedBy: tx.caller.name } : {};
  const [row] = await tx.db
    .update(specifications)
    .set({ status, ...session })
    .where(and(eq(specifications.projectId, tx.projectId), eq(specifications.id, id)))
    .returning();
  const planIsRunning = RUNNING.includes(status);
  if (planIsRunning !== RUNNING.includes(from)) {
    await tx.db
      .update(tickets)
      .set({ planIsRunning })
      .where(
        and(
          eq(tickets.projectId, tx.projectId),
          eq(tickets.specificationId, id),
          isNull(tickets.completedAt),
          ne(tickets.planIsRunning, planIsRunning),
        ),
      );
  }
  const move = `from ${from} to ${status}`.replaceAll("_", " ");
  const summary = `Moved ${title} ${move}${reason ? `: ${reason}` : ""}`;
  await recordEvent(tx, `specification.${status}`, { id }, summary);
  return presentSpecification(present(row));
}
