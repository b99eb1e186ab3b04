import { roleAllows } from "../src/base/vocabulary.js";
import { type Change, compare } from "../src/diff/index.js";
import type { ToolFile } from "./generate/tool-file.js";

const describe = ({ code, message, path }: Change): string => `${code}: ${message} (${path})`;

/** What a caller of one file of api/ loses. `after` is undefined where the file is gone. */
export function breaksIn(path: string, before: string, after: string | undefined): string[] {
  if (after === undefined) return ["It was removed."];
  if (path.startsWith("api/tools/")) return toolBreaks(JSON.parse(before), JSON.parse(after));
  const { changes } = compare(JSON.parse(before), JSON.parse(after));
  return changes.filter(({ severity }) => severity === "breaking").map(describe);
}

function toolBreaks(before: ToolFile, after: ToolFile): string[] {
  return Object.entries(before.operations).flatMap(([name, was]) => {
    const now = after.operations[name];
    if (!now) return [`${name} was removed.`];
    const raised = roleAllows(was.role, now.role) ? [] : [`${name} now needs the role ${now.role}.`];
    const { changes } = compare(was.inputSchema, now.inputSchema, { kind: "json-schema" });
    // The schemas are open, but the intake refuses or ignores an argument that it does not know.
    const breaking = changes.filter(({ severity, code }) => severity === "breaking" || code === "property-removed");
    return [...raised, ...breaking.map((change) => `${name}: ${describe(change)}`)];
  });
}
