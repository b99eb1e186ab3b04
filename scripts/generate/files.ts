import { TOOLS } from "../../src/tools/registry.js";
import { describeRoutes } from "./openapi.js";
import { rulesReference } from "./rules-reference.js";
import { settingsReference } from "./settings-reference.js";
import { describeTool } from "./tool-file.js";
import { toolsReference } from "./tools-reference.js";

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

/** Every generated file's content, by its path from the repository's root. */
export async function generatedFiles(): Promise<Map<string, string>> {
  return new Map([
    ["api/openapi.json", json(await describeRoutes())],
    ...TOOLS.map((tool): [string, string] => [`api/tools/${tool.name}.json`, json(describeTool(tool))]),
    ["docs/reference/tools.md", toolsReference()],
    ["docs/reference/rules.md", rulesReference()],
    ["docs/reference/settings.md", settingsReference()],
  ]);
}
