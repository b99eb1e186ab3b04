import { roleAllows } from "../src/base/vocabulary.js";
import { compare, type DiffResult, type Policy } from "../src/diff/index.js";
import type { ToolFile } from "./generate/tool-file.js";

/** The schemas are open, but the intake refuses or ignores an argument that it does not know. */
const TOOL_POLICY: Policy = { severities: { "property-removed": "breaking" } };

/** What a caller of one file of api/ loses. `after` is undefined where the file is gone. */
export function breaksIn(path: string, before: string, after: string | undefined): string[] {
  if (after === undefined) return ["It was removed."];
  if (path.startsWith("api/tools/")) return toolBreaks(JSON.parse(before), JSON.parse(after));
  return breaksOf(compare(JSON.parse(before), JSON.parse(after)));
}

function toolBreaks(before: ToolFile, after: ToolFile): string[] {
  const raised = Object.entries(before.operations).flatMap(([name, { role }]) => {
    const needed = after.operations[name]?.role ?? role;
    return roleAllows(role, needed) ? [] : `${name} now needs the role ${needed}.`;
  });
  return [
    ...raised,
    ...breaksOf(compare(toolList(before), toolList(after), { kind: "mcp-tools", policy: TOOL_POLICY })),
  ];
}

/** Each operation as a tool of its own, with the schema that it really accepts. */
function toolList({ operations }: ToolFile): object {
  return { tools: Object.entries(operations).map(([name, { inputSchema }]) => ({ name, inputSchema })) };
}

function breaksOf({ changes }: DiffResult): string[] {
  return changes
    .filter(({ severity }) => severity === "breaking")
    .map(({ code, message, path }) => `${code}: ${message} (${path})`);
}
