import type { SpecificationStatus } from "../../base/vocabulary.js";
import type { Reader } from "../core/tenant.js";
import type { Specification } from "../specifications/specification.js";
import { nextStepFor } from "../specifications/states.js";
import { isUnclaimed } from "../tickets/ticket.js";
import type { Problem } from "./gate/check.js";
import type { Plan } from "./gate/plan.js";
import { isError, reviewPlan, type ShownFinding, showFinding, type WaivedFinding } from "./gate/review-plan.js";

const MOST_SUGGESTIONS = 5;

/** The plan is in the first of these phases that has work left. */
const HAS_WORK_LEFT = {
  planning_spec: ({ specification }) => !specification.described,
  epic_decomposition: ({ epics }) => epics.length === 0,
  epic_expansion: ({ epics }) => epics.some((epic) => !epic.described),
  ticket_decomposition: ({ epics }) => epics.some((epic) => epic.ticketCount === 0),
  ticket_expansion: ({ tickets }) =>
    tickets.filter(isUnclaimed).some((ticket) => !ticket.described || ticket.criteria === 0 || ticket.stepCount === 0),
  cross_validation: () => true,
} satisfies Record<string, (plan: Plan) => boolean>;

export interface PlanningStatus {
  specificationId: string;
  status: SpecificationStatus;
  phase: string;
  phases: { name: string; status: "completed" | "current" | "upcoming" }[];
  score: number;
  message: string;
  findings: ShownFinding[];
  waived: WaivedFinding[];
  next: Problem["mend"][];
}

export async function planningStatus(tx: Reader, specification: Specification): Promise<PlanningStatus> {
  const { id, status } = specification;
  const { plan, score, findings, waived } = await reviewPlan(tx, specification);
  const names = [...Object.keys(HAS_WORK_LEFT), "planned"];
  const isPlanned = status !== "draft" && status !== "planning";
  const current = isPlanned ? names.length - 1 : Object.values(HAS_WORK_LEFT).findIndex((hasWork) => hasWork(plan));
  const advice = findings.some(isError)
    ? "Mend the errors with action_planning_session; next has operations to fill in."
    : `No errors are left. Add what the plan still needs, then call complete_planning_session({specificationId: "${id}"}).`;
  return {
    specificationId: id,
    status,
    phase: names[current] ?? "planned",
    phases: names.map((name, index) => ({
      name,
      status: index === current ? "current" : index < current ? "completed" : "upcoming",
    })),
    score,
    message: status === "planning" ? advice : nextStepFor(specification),
    findings: findings.map(showFinding),
    waived,
    next: findings.slice(0, MOST_SUGGESTIONS).map(({ mend }) => mend),
  };
}
