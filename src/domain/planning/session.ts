import { and, eq } from "drizzle-orm";
import { SPECIFICATION_STATUSES, type SpecificationStatus } from "../../base/vocabulary.js";
import { tickets, workSessions } from "../../db/schema/index.js";
import type { Writer } from "../core/tenant.js";
import { updateChains } from "../lifecycle/chains.js";
import { allAreClosed, moveSpecification, stateWhenAllClosed } from "../lifecycle/specification-state.js";
import { getSpecification, type Specification } from "../specifications/specification.js";
import { nextStepFor, requireFeature, requireState } from "../specifications/states.js";
import { isUnfinished } from "../tickets/status.js";
import { inSpecification } from "../tickets/tickets-among.js";
import { isError, reviewPlan, type ShownFinding, showFinding, type WaivedFinding } from "./gate/review-plan.js";
import { type PlanningStatus, planningStatus } from "./planning-status.js";

const AFTER_PLANNING = SPECIFICATION_STATUSES.filter((status) => status !== "draft" && status !== "planning");

export interface GateResult {
  passed: boolean;
  score: number;
  message: string;
  findings: ShownFinding[];
  waived: WaivedFinding[];
  specification: Specification;
}

export async function startPlanning(tx: Writer, specificationId: string): Promise<PlanningStatus> {
  const specification = await getSpecification(tx, specificationId);
  requireFeature(specification, "start_planning_session");
  requireState(specification, ["draft", "planning"], "start_planning_session");
  const isOpen = specification.status === "planning";
  return planningStatus(tx, isOpen ? specification : await moveSpecification(tx, specification, "planning"));
}

export async function reopenSpecification(
  tx: Writer,
  specificationId: string,
  reason?: string,
): Promise<Specification> {
  const specification = await getSpecification(tx, specificationId);
  requireFeature(specification, "reopen_specification");
  requireState(specification, AFTER_PLANNING, "reopen_specification");
  return moveSpecification(tx, specification, "planning", reason);
}

export async function completePlanning(tx: Writer, specificationId: string): Promise<GateResult> {
  let specification = await getSpecification(tx, specificationId);
  requireState(specification, ["planning"], "complete_planning_session");
  const { score, findings, waived } = await reviewPlan(tx, specification);
  const passed = !tx.settings.planningGate || !findings.some(isError);
  if (passed) {
    // Release 1.0 left a plan's chains out of date until this moment.
    const open = await tx.db
      .select({ id: tickets.id })
      .from(tickets)
      .where(and(inSpecification(tx, specificationId), isUnfinished()));
    await updateChains(
      tx,
      open.map(({ id }) => id),
    );
    specification = await moveSpecification(tx, specification, await stateOfTickets(tx, specification));
  }
  const message = passed
    ? `The specification is ${specification.status}. ${nextStepFor(specification)}`
    : "The session is still open. Mend each error with action_planning_session, or waive it with the justify " +
      "operation, then call this again. Warnings need no action.";
  return { passed, score, message, findings: findings.map(showFinding), waived, specification };
}

async function stateOfTickets(tx: Writer, specification: Specification): Promise<SpecificationStatus> {
  if (allAreClosed(specification)) return stateWhenAllClosed(tx);
  const [everClaimed] = await tx.db
    .select({ id: workSessions.id })
    .from(workSessions)
    .innerJoin(tickets, and(eq(tickets.id, workSessions.ticketId), eq(tickets.projectId, workSessions.projectId)))
    .where(inSpecification(tx, specification.id))
    .limit(1);
  return everClaimed ? "in_progress" : "ready";
}
