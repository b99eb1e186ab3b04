import type { JsonObject } from "../json.js";
import { MAX_DEPTH, tooDeep } from "../parse/limits.js";

/** Keywords whose values are data: a `$ref` or `$id` in there is only text. */
export const DATA_KEYWORDS: ReadonlySet<string> = new Set(["example", "examples", "default", "enum", "const"]);

/** Keywords whose keys are names that the author chose, and so may be "default" or "example". */
export const NAME_MAPS: ReadonlySet<string> = new Set([
  "properties",
  "patternProperties",
  "dependentSchemas",
  "dependentRequired",
  "dependencies",
  "$defs",
  "definitions",
  "schemas",
  "responses",
  "parameters",
  "requestBodies",
  "headers",
  "securitySchemes",
  "encoding",
  "mediaTypes",
  "callbacks",
  "webhooks",
  "x-webhooks",
  "pathItems",
]);

/** Calls `visit` with each object of a file that is structure rather than data. `keys` is reused between calls. */
export function walkStructure(root: unknown, visit: (object: JsonObject, keys: readonly string[]) => void): void {
  const keys: string[] = [];

  function walk(value: object, holdsNames: boolean): void {
    if (keys.length > MAX_DEPTH) throw tooDeep();
    if (Array.isArray(value)) {
      // Much faster than for-in over a list, most of which hold only names.
      for (let index = 0; index < value.length; index++) {
        const item: unknown = value[index];
        if (typeof item === "object" && item !== null) enter(item, `${index}`, false);
      }
      return;
    }
    const members = value as JsonObject;
    if (!holdsNames) visit(members, keys);
    for (const key in members) {
      const member = members[key];
      if (typeof member !== "object" || member === null) continue;
      if (holdsNames) enter(member, key, false);
      else if (NAME_MAPS.has(key)) enter(member, key, true);
      else if (!DATA_KEYWORDS.has(key) && !key.startsWith("x-")) enter(member, key, false);
    }
  }

  function enter(member: object, key: string, holdsNames: boolean): void {
    keys.push(key);
    walk(member, holdsNames);
    keys.pop();
  }

  if (typeof root === "object" && root !== null) walk(root, false);
}
