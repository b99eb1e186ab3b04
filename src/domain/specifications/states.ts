import { Refusal } from "../../base/errors.js";
import type { SpecificationStatus } from "../../base/vocabulary.js";
import type { Specification } from "./specification.js";

/** The states in which tickets can be claimed. */
export const RUNNING: readonly SpecificationStatus[] = ["ready", "in_progress"];

/** The states that follow the last ticket. */
export const FINISHED: readonly SpecificationStatus[] = ["ready_for_review", "in_review", "reviewed", "completed"];

/** For each state, the call that leads on from it. `$` stands for the specification's argument. */
const NEXT_STEPS: Record<SpecificationStatus, string> = {
  draft: "Call start_planning_session({$}) to plan it.",
  planning: "Plan with action_planning_session, then call complete_planning_session({$}).",
  ready: "Call start_work_session({$}) to work on it.",
  in_progress: "Call start_work_session({$}) to work on it; get_blocked_tickets({$}) says what holds up the rest.",
  ready_for_review: 'Call review_specification({$, action: "start"}).',
  in_review:
    'Call review_specification({$, action: "approve"}), which is usually an admin\'s, or with action "request_changes".',
  reviewed: 'Call review_specification({$, action: "complete"}).',
  completed: 'To add work, call ticket({operation: "create", epicId}) or reopen_specification({$}).',
  archived: "Call reopen_specification({$}) to take it up again.",
};

export function nextStepFor({ id, status }: Pick<Specification, "id" | "status">): string {
  return NEXT_STEPS[status].replaceAll("$", `specificationId: "${id}"`);
}

export function requireState(
  specification: Specification,
  allowed: readonly SpecificationStatus[],
  what: string,
): void {
  const { id, status } = specification;
  if (allowed.includes(status)) return;
  throw new Refusal(
    "invalid_state",
    `The specification is ${status}, and ${what} works only while it is ${allowed.join(" or ")}. ${nextStepFor(specification)}`,
    { specificationId: id, status },
  );
}

/** For what the inbox does not have: a planning session, a review and an end. */
export function requireFeature({ kind }: Specification, what: string): void {
  if (kind !== "inbox") return;
  throw new Refusal(
    "invalid_state",
    `The inbox is always open, so ${what} does not apply to it. Change its tickets with the ticket tool.`,
  );
}

/** A plan can be changed from its first planning session on, until it is archived. */
export function requireEditable(specification: Specification, what = "a change to its plan"): void {
  const { id, status } = specification;
  if (status !== "draft" && status !== "archived") return;
  const message = `The specification is ${status}, so ${what} does not work. ${nextStepFor(specification)}`;
  throw new Refusal("invalid_state", message, { specificationId: id, status });
}
