import { type DocumentKind, type RuleInfo, SEVERITIES } from "../result.js";
import { openapiRules } from "./openapi-rules.js";
import type { Rule } from "./rule.js";
import { schemaRules } from "./schema-rules.js";

export type RuleCode = keyof typeof schemaRules | keyof typeof openapiRules;

export const CATALOGUE: Record<RuleCode, Rule> = { ...schemaRules, ...openapiRules };

/** The rules about operations that also hold for MCP tools. */
const FOR_TOOLS = new Set(["endpoint-removed", "endpoint-added", "response-removed", "response-added"]);

function kindsOf(code: string): DocumentKind[] {
  if (code in schemaRules) return ["openapi", "json-schema", "mcp-tools"];
  return FOR_TOOLS.has(code) ? ["openapi", "mcp-tools"] : ["openapi"];
}

export const rules: readonly RuleInfo[] = Object.entries(CATALOGUE).map(([code, { severity, when: _, ...texts }]) => ({
  code,
  defaultSeverity: SEVERITIES.find((level) => severity.includes(level)) ?? "info",
  ...texts,
  appliesTo: kindsOf(code),
}));
