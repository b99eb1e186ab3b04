import { type Direction, type DocumentKind, type RuleInfo, SEVERITIES, type Severity } from "../result.js";
import { openapiRules } from "./openapi-rules.js";
import type { Rule } from "./rule.js";
import { schemaRules } from "./schema-rules.js";

const catalogue = { ...schemaRules, ...openapiRules };

export type RuleCode = keyof typeof catalogue;

export function usualSeverity(code: RuleCode, direction: Direction = "request"): Severity {
  return catalogue[code].severity[direction === "request" ? 0 : 1];
}

function publish(table: Record<string, Rule>, appliesTo: DocumentKind[]): RuleInfo[] {
  return Object.entries(table).map(([code, { severity, ...texts }]) => ({
    code,
    defaultSeverity: SEVERITIES.find((level) => severity.includes(level)) ?? "info",
    ...texts,
    appliesTo,
  }));
}

export const rules: readonly RuleInfo[] = [
  ...publish(schemaRules, ["openapi", "json-schema"]),
  ...publish(openapiRules, ["openapi"]),
];
