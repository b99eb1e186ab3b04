import type { Check, Problem } from "./check.js";
import * as files from "./file-checks.js";
import type { Plan } from "./plan.js";
import * as structure from "./structure-checks.js";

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
export function runChecks(plan: Plan): { findings: Finding[]; examined: number } {
  const outcomes = Object.entries(CHECKS).flatMap(([check, { severity, run }]) =>
    run(plan).map((problem) => problem && { check, severity, ...problem }),
  );
  return { findings: outcomes.filter((outcome) => outcome !== false), examined: outcomes.length };
}
