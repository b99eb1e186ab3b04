// From what a planner sends to what a ticket stores.

import { Refusal } from "../../base/errors.js";
import { unique } from "../../base/lists.js";
import type { Contract, Criterion, Step } from "../../db/schema/index.js";
import { workspacePath } from "../core/workspace-path.js";
import type { ContractInput, CriterionInput, StepInput } from "./input.js";

export function toStep(input: StepInput): Step {
  const step = typeof input === "string" ? { title: input } : input;
  return { files: [], ...step, completed: false };
}

/** `issued` counts the ids that the ticket has ever given out, so none is used twice. */
export function toCriteria(inputs: readonly CriterionInput[], issued: number): Criterion[] {
  return inputs.map((input, index) => ({
    id: `ac-${issued + index}`,
    description: typeof input === "string" ? input : input.description,
    validated: false,
  }));
}

export function toContracts(inputs: readonly ContractInput[]): Contract[] {
  const contracts = inputs.map((input) => ({ ...input, path: workspacePath(input.path) }));
  const repeated = contracts.find(({ path }, index) => contracts.findIndex((other) => other.path === path) !== index);
  if (!repeated) return contracts;
  throw new Refusal(
    "invalid_arguments",
    `A ticket names ${repeated.path} once. If it both changes and uses the document, give the role "changes".`,
  );
}

/** What two tickets must not do at the same time. */
export function changedPathsOf({ steps, contracts }: { steps: Step[]; contracts: Contract[] }): string[] {
  const files = steps.flatMap((step) => step.files).filter(({ action }) => action !== "reference");
  return unique([...files, ...contracts.filter(({ role }) => role === "changes")].map(({ path }) => path));
}

export function plannedPathsOf({ steps }: { steps: Step[] }): string[] {
  return unique(steps.flatMap((step) => step.files).map(({ path }) => path));
}
