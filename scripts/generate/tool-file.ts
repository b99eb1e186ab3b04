import { present } from "../../src/base/errors.js";
import type { Role } from "../../src/base/vocabulary.js";
import { type Advertised, advertise } from "../../src/tools/core/advertise.js";
import type { Tool } from "../../src/tools/core/define-tool.js";
import type { JsonSchema } from "../../src/tools/core/json-schema.js";

export interface ToolFile {
  /** The tool as `tools/list` shows it to an admin. */
  advertised: Advertised;
  /** What each operation really accepts. A tool that does one thing has one, under its own name. */
  operations: Record<string, { role: Role; inputSchema: JsonSchema }>;
}

/** Without the keywords that only the server's intake knows. */
function standard(schema: JsonSchema): JsonSchema {
  return JSON.parse(
    JSON.stringify(schema, (key, value) => (["verbatim", "advertised"].includes(key) ? undefined : value)),
  );
}

export function describeTool(tool: Tool<never>): ToolFile {
  const operations = [...tool.actions].map(([name, { role, schema }]) => [
    name,
    { role, inputSchema: standard(schema) },
  ]);
  return { advertised: present(advertise(tool, "admin")), operations: Object.fromEntries(operations) };
}
