// Clients and models send objects as strings, and fill optional fields with null, "" or []. This undoes that, led by
// the schema. What it cannot repair it leaves for validation to name.
import { Refusal } from "../../base/errors.js";
import { placeName } from "../../base/json-pointer.js";
import { LIMITS } from "../../base/limits.js";
import { storable } from "../../base/text.js";
import type { JsonSchema } from "./json-schema.js";

const DEEPEST_VALUE = 500;
const UNKNOWN_KEPT = 1000;

export interface UnknownArgument {
  name: string;
  valid: string[];
}

interface Tally {
  unknown: UnknownArgument[];
  itemsLeft: number;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** JSON that was sent as a string. Anything else comes back as it is. */
export function unwrapJson(value: unknown): unknown {
  if (typeof value !== "string") return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

export function isFiller(value: unknown, depth = 4): boolean {
  if (value === undefined || value === null || value === "") return true;
  return typeof value === "object" && depth > 0 && Object.values(value).every((inner) => isFiller(inner, depth - 1));
}

export function repair(
  sent: unknown,
  schema: JsonSchema,
  mostItems: number = LIMITS.callItems,
): { value: unknown; unknown: UnknownArgument[]; items: number } {
  const tally: Tally = { unknown: [], itemsLeft: mostItems };
  const value = repairValue(sent, schema, [], tally);
  return { value, unknown: tally.unknown, items: mostItems - tally.itemsLeft };
}

function repairValue(value: unknown, schema: JsonSchema, place: PropertyKey[], tally: Tally): unknown {
  if (schema.verbatim) return verbatim(value, schema, place);
  if (schema.anyOf) {
    const form = schema.anyOf.find(({ type }) => type === (isObject(value) ? "object" : "string"));
    return form ? repairValue(value, form, place, tally) : value;
  }
  if (schema.type === "string") {
    return typeof value === "string" ? storable(value) : typeof value === "number" ? String(value) : value;
  }
  const unwrapped = unwrapJson(value);
  if (schema.items) return repairList(Array.isArray(unwrapped) ? unwrapped : listOfOne(value), schema, place, tally);
  return schema.properties && isObject(unwrapped) ? repairObject(unwrapped, schema, place, tally) : unwrapped;
}

/** One value where a list belongs. A list of JSON that does not parse is not taken for one long item. */
function listOfOne(value: unknown): unknown {
  return value === null || (typeof value === "string" && /^\s*\[\s*["{]/.test(value)) ? value : [value];
}

function repairList(list: unknown, schema: JsonSchema, place: PropertyKey[], tally: Tally): unknown {
  if (!Array.isArray(list)) return list;
  const limit = schema.maxItems;
  if (limit !== undefined && list.length > limit) {
    const message = `${placeName(place)} takes at most ${limit} items, and has ${list.length}. Send it in parts.`;
    throw new Refusal("limit_exceeded", message, { limit });
  }
  tally.itemsLeft -= list.length;
  if (tally.itemsLeft < 0) {
    const message = `The lists of one call hold at most ${LIMITS.callItems} items in all. Send it in parts.`;
    throw new Refusal("limit_exceeded", message, { limit: LIMITS.callItems });
  }
  return list.map((item, index) => repairValue(item, schema.items ?? {}, [...place, index], tally));
}

function repairObject(
  object: Record<string, unknown>,
  { properties = {}, required = [] }: JsonSchema,
  place: PropertyKey[],
  tally: Tally,
): Record<string, unknown> {
  const result: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(object)) {
    const property = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (!property) {
      const isEmpty = isFiller(value) || value === false || value === 0;
      if (isEmpty || tally.unknown.length === UNKNOWN_KEPT) continue;
      tally.unknown.push({ name: placeName([...place, name.slice(0, 80)]), valid: Object.keys(properties) });
      continue;
    }
    const isText = property.type === "string";
    const sent = isText ? value : unwrapJson(value);
    // `{}` is a document, and so no filler where a document belongs.
    const isUnset = property.verbatim ? sent === null || sent === "" : isFiller(sent);
    if (isUnset && (value === null || !required.includes(name))) continue;
    result[name] = repairValue(typeof sent === "object" ? sent : value, property, [...place, name], tally);
  }
  return result;
}

/** A client may parse a document that it was given as text, or turn an object into text. Only that is undone. */
function verbatim(value: unknown, { type }: JsonSchema, place: PropertyKey[]): unknown {
  const result = type === "string" ? value : unwrapJson(value);
  let level = [result];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > DEEPEST_VALUE) {
      const message = `${placeName(place)} is nested more than ${DEEPEST_VALUE} levels deep. Flatten it with $ref.`;
      throw new Refusal("limit_exceeded", message, { limit: DEEPEST_VALUE });
    }
    level = level.flatMap((item) => (typeof item === "object" && item !== null ? Object.values(item) : []));
  }
  return type === "string" && typeof result !== "string" ? JSON.stringify(result) : result;
}
