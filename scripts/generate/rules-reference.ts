import { rules } from "../../src/diff/index.js";
import { CATALOGUE } from "../../src/diff/rules/index.js";
import { openapiRules } from "../../src/diff/rules/openapi-rules.js";
import { CIRCUMSTANCES, type Circumstance, type Rule } from "../../src/diff/rules/rule.js";
import { schemaRules } from "../../src/diff/rules/schema-rules.js";
import { code, page, prose, table } from "./markdown.js";

const link = (name: string): string => `[${code(name)}](#${name})`;

function exceptionsOf({ when }: Rule): string[] {
  const rows = Object.entries(when ?? {}).map(([name, severity]) => [CIRCUMSTANCES[name as Circumstance], ...severity]);
  return when ? [table(["Where", "In a request", "In a response"], rows)] : [];
}

export function rulesReference(): string {
  const schemaRows = Object.entries(schemaRules).map(([name, { title, severity }]) => [link(name), title, ...severity]);
  const openapiRows = rules
    .filter((rule) => rule.code in openapiRules)
    .map((rule) => [link(rule.code), rule.title, rule.defaultSeverity]);
  return page(
    "Rules",
    `Every change that the engine reports has one of these ${rules.length} codes, which \`--ignore\`, \`ignoreRules\` and the policy ` +
      "take. The tables give the usual severity. One change may get another, as its rule says below. What only narrows a response, or only widens a request, is always info.",
    "## Schemas",
    "These apply to JSON Schemas, alone or inside an OpenAPI document or MCP tool list.",
    table(["Code", "Change", "In a request", "In a response"], schemaRows),
    "## OpenAPI",
    table(["Code", "Change", "Severity"], openapiRows),
    "## Each rule",
    ...Object.entries(CATALOGUE).flatMap(([name, rule]) => [
      `### ${name}`,
      prose(rule.description),
      ...exceptionsOf(rule),
      `**What to do:** ${prose(rule.remediation)}`,
    ]),
  );
}
