import { isUnclaimed } from "../../tickets/ticket.js";
import type { Plan, PlannedTicket } from "./plan.js";

export interface Problem {
  entityId: string;
  message: string;
  fix: string;
  /** A planning operation that would mend it, with "…" for what only the planner knows. */
  mend: { type: string } & Record<string, unknown>;
}

/** One entry for each thing that a check looked at: its problem, or `false` where it was met. */
export type Outcomes = (Problem | false)[];

export interface Check {
  severity: "error" | "warning";
  run(plan: Plan): Outcomes;
}

/** Looks at the tickets that can still be edited: a finding on another could never be mended. */
export function eachTicket(
  look: (ticket: PlannedTicket, plan: Plan) => Omit<Problem, "entityId"> | false,
): (plan: Plan) => Outcomes {
  return (plan) =>
    plan.tickets.filter(isUnclaimed).map((ticket) => {
      const problem = look(ticket, plan);
      return problem && { entityId: ticket.id, ...problem };
    });
}
