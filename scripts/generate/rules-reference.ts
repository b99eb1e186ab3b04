import { rules } from "../../src/diff/index.js";
import { openapiRules } from "../../src/diff/rules/openapi-rules.js";
import { schemaRules } from "../../src/diff/rules/schema-rules.js";
import { code, page, prose, table } from "./markdown.js";

const link = (name: string): string => `[${code(name)}](#${name})`;

export function rulesReference(): string {
  const schemaRows = Object.entries(schemaRules).map(([name, { title, severity }]) => [link(name), title, ...severity]);
  const openapiRows = rules
    .filter((rule) => rule.code in openapiRules)
    .map((rule) => [link(rule.code), rule.title, rule.defaultSeverity]);
  return page(
    "Rules",
    `Every change that the engine reports has one of these ${rules.length} codes, which \`--ignore\` and \`ignoreRules\` ` +
      "take. The tables give the usual severity. One change may get another, as its rule says below.",
    "## Schemas",
    "These apply to JSON Schemas, alone or inside an OpenAPI document.",
    table(["Code", "Change", "In a request", "In a response"], schemaRows),
    "## OpenAPI",
    table(["Code", "Change", "Severity"], openapiRows),
    "## Each rule",
    ...rules.flatMap((rule) => [
      `### ${rule.code}`,
      prose(rule.description),
      `**What to do:** ${prose(rule.remediation)}`,
    ]),
  );
}
