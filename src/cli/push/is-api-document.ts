// A folder also holds package.json and compose files, which may hold secrets and have no place in the workspace.
import { isObject } from "../../diff/json.js";
import { declaresOpenapi } from "../../diff/kinds.js";
import { schemasOfTools } from "../../diff/mcp/tool-list.js";

const TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"];
const STRUCTURE = ["$ref", "$defs", "definitions", "properties", "allOf", "anyOf", "oneOf", "enum"];

export function isApiDocument(document: unknown): boolean {
  if (!isObject(document)) return false;
  if (declaresOpenapi(document)) return true;
  // Configuration files list tools too, but none with an inputSchema.
  if (schemasOfTools(document).some(isObject)) return true;
  // Many a configuration file names its own schema.
  if (typeof document.$schema === "string") return document.$schema.includes("json-schema.org");
  return TYPES.includes(String([document.type].flat()[0])) || STRUCTURE.some((keyword) => keyword in document);
}

/** For a file that does not parse. */
export function mayBeApiDocument(bytes: Buffer): boolean {
  const text = bytes.toString("latin1").replaceAll("\0", "");
  return /\b(openapi|swagger|properties)["']?\s*:|json-schema\.org|\$ref\b/.test(text);
}
