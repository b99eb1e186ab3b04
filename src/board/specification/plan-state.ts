import { useSession } from "../api/session.js";
import type { Specification } from "../api/types.js";

type Standing = Pick<Specification, "kind" | "status">;

/** Whether its text, epics and tickets can be changed. */
export function isEditable({ status }: Standing): boolean {
  return status !== "draft" && status !== "archived";
}

export function isInReview({ status }: Standing): boolean {
  return status === "ready_for_review" || status === "in_review";
}

/** Whether every ticket is closed, so that a new one takes it back to work. */
export function isFinished(specification: Standing): boolean {
  return isInReview(specification) || specification.status === "reviewed" || specification.status === "completed";
}

/** Whether a new ticket must pass the planning gate at once. */
export function useIsGated(specification: Standing | undefined): boolean {
  const { planningGate } = useSession().project.settings;
  return planningGate && specification?.kind === "feature" && specification.status !== "planning";
}
