import type { Place } from "../document/place.js";
import { SCHEMA_MAPS } from "../schema/keywords.js";

const MAX_QUOTED = 80;
const TRANSPARENT = new Set(["allOf", "anyOf", "oneOf"]);

/** A value or name as a message shows it. */
export function quote(value: unknown): string {
  const text = JSON.stringify(typeof value === "string" ? value.slice(0, MAX_QUOTED + 1) : value) ?? "nothing";
  return text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED).toWellFormed()}…` : text;
}

export function quoteOrNone(value: unknown): string {
  return value === undefined ? "none" : quote(value);
}

/** A value without quotation marks, for a word such as a status code. */
export function unquoted(value: unknown): string {
  return quote(value).replaceAll('"', "");
}

/** The first few of some words, as a list in a sentence. */
export function listed(words: readonly string[], conjunction = "and", most = 6): string {
  const shown = words.length > most ? [...words.slice(0, most - 1), `${words.length - most + 1} more`] : [...words];
  const last = shown.pop() ?? "";
  return shown.length > 0 ? `${shown.join(", ")} ${conjunction} ${last}` : last;
}

export function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

/** What an API's users would call the schema at or around a place, such as `"Pet.tags[]"` or `parameter "limit"`. */
export function subjectOf(place: Place, trail = ""): string {
  const { steps } = place;
  let owner: string | undefined;
  let tool: string | undefined;
  let path = place.file.name?.replace(/^.*\/|\.\w+$/g, "") ?? "";
  for (let index = 0; index < steps.length; index++) {
    const step = steps[index];
    const next = steps[index + 1];
    if (!step) break;
    const { key } = step;
    if (next && SCHEMA_MAPS.has(key)) [owner, path] = [tool && owner, next.key];
    else if (next && key === "properties") path += path ? `.${next.key}` : next.key;
    else if (next && key === "patternProperties") path += `[/${next.key}/]`;
    else if (next && (key === "prefixItems" || (key === "items" && Array.isArray(step.value)))) path += `[${next.key}]`;
    else if (next && key === "parameters") [owner, path] = [`parameter ${quote(next.fields.name ?? next.key)}`, ""];
    else if (next && key === "headers") [owner, path] = [`header ${quote(next.key)}`, ""];
    else if (next && key === "responses") [owner, path] = [`the ${unquoted(next.key)} response`, ""];
    else if (next && key === "tools" && index < 2) tool = quote(next.fields.name);
    else if (!TRANSPARENT.has(key)) {
      if (tool && (key === "inputSchema" || key === "outputSchema")) owner = `the ${key.slice(0, -6)} of ${tool}`;
      if (key === "requestBody" || key === "requestBodies") [owner, path] = ["the request body", ""];
      if (key === "items") path += "[]";
      if (key === "additionalProperties") path += path ? ".*" : "*";
      continue;
    }
    index++;
  }
  path += path ? trail : trail.replace(/^\./, "");
  if (!path) return owner ?? "the schema";
  if (/^\[\d*\]$/.test(path))
    return `${path === "[]" ? "an item" : `item ${path.slice(1, -1)}`} of ${owner ?? "the schema"}`;
  const name = quote(path.length > MAX_QUOTED - 2 ? `…${path.slice(3 - MAX_QUOTED)}` : path);
  return owner ? `${name} in ${owner}` : name;
}
