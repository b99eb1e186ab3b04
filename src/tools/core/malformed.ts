import type { z } from "zod";
import { Refusal } from "../../base/errors.js";
import { placeName } from "../../base/json-pointer.js";
import type { Action } from "./define-tool.js";
import { signature } from "./json-schema.js";

export const ISSUES_SHOWN = 5;

export interface Problem {
  field: string;
  problem: string;
}

type Issue = z.core.$ZodIssue;

export const wordIssue: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined) return "is required";
  if (issue.code === "invalid_type")
    return `must be ${issue.expected === "int" ? "a whole number" : `of type ${issue.expected}`}`;
  if (issue.code === "invalid_value") return `must be one of ${issue.values.join(", ")}`;
  return wordLimit(issue.code, issue);
};

/** Undefined where the fault is not one of size. */
export function wordLimit(code: string, { origin, minimum, maximum }: Record<string, unknown>): string | undefined {
  const unit = origin === "string" ? " characters" : origin === "array" ? " items" : "";
  if (code === "too_big") return `is over the limit of ${maximum}${unit}`;
  if (code === "too_small") return unit && minimum === 1 ? "must not be empty" : `must be at least ${minimum}${unit}`;
  return undefined;
}

/** Of a union's forms, the one that the caller meant is the one whose type fits. */
function innermost(issue: Issue): Issue[] {
  if (issue.code !== "invalid_union") return [issue];
  const meant = issue.errors.find(
    (form) => !form.some(({ code, path }) => code === "invalid_type" && path.length === 0),
  );
  return (meant ?? issue.errors[0] ?? []).map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] }));
}

export function usageOf({ schema, example }: Pick<Action<never>, "schema" | "example">): string {
  const summary = schema.properties?.operation?.description;
  return `${summary ? `${summary} ` : ""}It takes ${signature(schema)}.${example ? ` Example: ${JSON.stringify(example)}` : ""}`;
}

/** The first few problems, each with its place. */
export function problemsOf(error: z.ZodError): Problem[] {
  const issues = error.issues.slice(0, ISSUES_SHOWN).flatMap(innermost).slice(0, ISSUES_SHOWN);
  return issues.map(({ path, message }) => ({ field: placeName(path), problem: message }));
}

export function isOverLimit(error: z.ZodError): boolean {
  const issues = error.issues.slice(0, 100).flatMap(innermost);
  return issues.some((issue) => issue.code === "too_big" && ["string", "array"].includes(issue.origin));
}

export function malformed(name: string, action: Action<never>, error: z.ZodError): Refusal {
  const issues = problemsOf(error);
  const problems = issues.map(({ field, problem }) => `${field} ${problem}`).join("; ");
  return new Refusal(
    isOverLimit(error) ? "limit_exceeded" : "invalid_arguments",
    `${name} did nothing: ${problems}. Correct that and call again. ${usageOf(action)}`,
    { issues, example: action.example },
  );
}
