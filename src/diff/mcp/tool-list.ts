import { isObject, type JsonObject } from "../json.js";
import { CONSTRAINTS } from "../schema/keywords.js";

/** The keys that lead to the tools: in a `tools/list` result, or in the whole JSON-RPC response that holds one. */
export function keysOfTools(document: JsonObject): string[] {
  return "jsonrpc" in document ? ["result", "tools"] : ["tools"];
}

function toolsIn(document: JsonObject): unknown {
  return keysOfTools(document).reduce((value: unknown, key) => (isObject(value) ? value[key] : undefined), document);
}

export function isToolList(document: JsonObject): boolean {
  return Array.isArray(toolsIn(document)) && !Object.keys(document).some((key) => CONSTRAINTS.has(key));
}

export function faultOfToolList(document: JsonObject): string | undefined {
  const tools = toolsIn(document);
  if (!Array.isArray(tools))
    return 'It is not an MCP tool list: it has no "tools" list. Give the result of tools/list.';
  const names = new Set<string>();
  for (const [index, tool] of tools.entries()) {
    const name = isObject(tool) && tool.name;
    if (!name || typeof name !== "string")
      return `Its tool at /${keysOfTools(document).join("/")}/${index} has no name. Give the result of tools/list.`;
    if (names.has(name)) return `It has two tools named ${JSON.stringify(name.slice(0, 80))}. Keep one.`;
    names.add(name);
  }
  return undefined;
}

/** Each is a JSON Schema of its own: its references start from it. */
export function schemasOfTools(document: unknown): unknown[] {
  const tools = isObject(document) && isToolList(document) && toolsIn(document);
  return Array.isArray(tools) ? tools.filter(isObject).flatMap((tool) => [tool.inputSchema, tool.outputSchema]) : [];
}
