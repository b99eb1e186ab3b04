import { isObject } from "../../diff/json.js";
import { declaresOpenapi } from "../../diff/kinds.js";
import { isToolList } from "../../diff/mcp/tool-list.js";
import type { DocumentKind } from "../../diff/result.js";
import { isKeyword } from "../../diff/schema/keywords.js";

/** A `fragment` is a piece of an API that is no document by itself, such as a path item or a map of schemas. */
export type FileKind = DocumentKind | "fragment" | "other";

const TYPES = new Set<unknown>(["object", "array", "string", "number", "integer", "boolean", "null"]);
const OF_A_FRAGMENT = /^(\/.*|get|put|post|patch|delete|parameters|responses|content|schema|in|components|paths)$/;

/** Many files have a `type` or a `description`. Only a schema has one of these, with a value of this sort. */
function constrains(value: unknown): boolean {
  if (!isObject(value)) return false;
  return (
    [value.type].flat().some((type) => TYPES.has(type)) ||
    typeof value.$ref === "string" ||
    [value.properties, value.items, value.$defs, value.definitions].some(isObject) ||
    [value.allOf, value.anyOf, value.oneOf, value.enum, value.required].some(Array.isArray)
  );
}

/** What a parsed file is by itself. The engine reads any object as a schema, and would find a compose file harmless. */
export function kindOfFile(file: unknown): FileKind {
  if (typeof file === "boolean") return "json-schema";
  if (Array.isArray(file)) return "fragment";
  if (!isObject(file)) return "other";
  if (declaresOpenapi(file)) return "openapi";
  if (isToolList(file)) return "mcp-tools";
  const keys = Object.keys(file).filter((key) => !key.startsWith("x-"));
  if (keys.every(isKeyword) || constrains(file)) return "json-schema";
  return keys.some((key) => OF_A_FRAGMENT.test(key) || constrains(file[key])) ? "fragment" : "other";
}
