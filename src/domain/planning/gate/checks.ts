import { giveWay } from "../../../base/give-way.js";
import type { Check, Problem } from "./check.js";
import * as files from "./file-checks.js";
import type { Plan } from "./plan.js";
import * as structure from "./structure-checks.js";

const LARGE_PLAN = 500;

/** Findings come in this order, so errors stand first. */
export const CHECKS = {
  "empty-specification": structure.emptySpecification,
  "empty-epic": structure.emptyEpic,
  "missing-description": structure.missingDescription,
  "missing-acceptance-criteria": structure.missingAcceptanceCriteria,
  "missing-steps": structure.missingSteps,
  "file-created-twice": files.fileCreatedTwice,
  "file-used-before-created": files.fileUsedBeforeCreated,
  "unordered-file-overlap": files.unorderedFileOverlap,
  "missing-tests": structure.missingTests,
  "oversized-ticket": structure.oversizedTicket,
  "duplicate-title": structure.duplicateTitle,
  "unlinked-blueprint": structure.unlinkedBlueprint,
  "unknown-contract": structure.unknownContract,
} satisfies Record<string, Check>;

export interface Finding extends Problem {
  check: string;
  severity: Check["severity"];
}

/** Every problem, waived or not, and how many things were looked at. */
export async function runChecks(plan: Plan): Promise<{ findings: Finding[]; examined: number }> {
  const findings: Finding[] = [];
  let examined = 0;
  for (const [check, { severity, run }] of Object.entries(CHECKS)) {
    // Other projects' calls must run meanwhile.
    if (plan.tickets.length > LARGE_PLAN) await giveWay();
    const outcomes = run(plan);
    examined += outcomes.length;
    for (const problem of outcomes) if (problem) findings.push({ check, severity, ...problem });
  }
  return { findings, examined };
}
