import type { Schema as PlainSchema } from "@cfworker/json-schema";
import { targetOf } from "../document/document.js";
import { Place } from "../document/place.js";
import { REFERENCE_KEYWORDS } from "../document/referenced-files.js";
import { isObject, type JsonObject, textOf } from "../json.js";
import { validator } from "../libraries.js";
import type { Patterns } from "../pattern/patterns.js";
import { isNullable } from "../schema/branches.js";
import { CONSTRAINTS, isUnion, numberOf } from "../schema/keywords.js";
import { FORMAT_SAMPLES } from "./scalars.js";

const SUBSCHEMAS =
  /^(not|if|then|else|contains|propertyNames|items|prefixItems|(additional|unevaluated).*|(all|any|one)Of)$/;
const SUBSCHEMA_MAPS = new Set(["properties", "dependentSchemas", "dependencies"]);
/** Formats that the validator lacks or may stall on, which only their sample is known to have. */
const SAMPLE_ONLY = new Set(["byte", "url", "iso-time", "iso-date-time"]);

const TYPE_NAMES = new Set<unknown>(["string", "number", "integer", "boolean", "object", "array", "null"]);

/** Thrown for a schema that no validator could be trusted on. */
class Undecidable extends Error {}

/**
 * The verdict of an independent, interpreting validator, with and without formats; undefined unless the two agree. It
 * gets each subschema on demand, so every step is counted, and patterns reach it already answered, so none can stall.
 */
export function secondOpinion(root: Place, value: unknown, patterns: Patterns): boolean | undefined {
  const texts = [...new Set(textsIn(value))];
  const places = new Map<string | symbol, Place>();

  function link(place: Place): PlainSchema {
    places.set(`${place.id}`, place);
    return { $ref: `${place.id}` };
  }

  /** A pattern that matches the same texts of the value. The index, which never matches, keeps such keys apart. */
  function answered(pattern: string, index = 0): string {
    const verdicts = texts.map((text) => patterns.matches(pattern, text));
    if (verdicts.includes(undefined)) throw new Undecidable();
    const literals = texts.filter((_, at) => verdicts[at]).map((text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
    return `^(?:${[...literals, `[]${index}`].join("|")})$`;
  }

  function translate(place: Place, withFormats: boolean): PlainSchema | boolean {
    place.file.document.budget.spend();
    if (!isObject(place.value)) return place.value !== false;
    if (isContested(place.value)) throw new Undecidable();
    const plain: JsonObject = {};
    const conjuncts: PlainSchema[] = [];
    for (const [keyword, member] of Object.entries(place.value)) {
      const at = place.at(keyword);
      if (!CONSTRAINTS.get(keyword)?.(member) || keyword === "nullable") continue;
      if (REFERENCE_KEYWORDS.some((name) => name === keyword)) {
        const target = targetOf(place, keyword);
        if (!(target instanceof Place)) throw new Undecidable();
        conjuncts.push(link(target));
      } else if (keyword === "allOf") conjuncts.push(...at.members().map(link));
      else if (SUBSCHEMAS.test(keyword)) plain[keyword] = Array.isArray(member) ? at.members().map(link) : link(at);
      else if (SUBSCHEMA_MAPS.has(keyword)) {
        plain[keyword] = Object.fromEntries(
          at.members().map((one) => [one.key, Array.isArray(one.value) ? one.value : link(one)]),
        );
      } else if (keyword === "patternProperties") {
        plain[keyword] = Object.fromEntries(at.members().map((one, index) => [answered(one.key, index), link(one)]));
      } else if (keyword === "required") plain[keyword] = at.members().map((name) => textOf(name.value));
      else if (keyword === "pattern") plain[keyword] = answered(String(member));
      else if (keyword === "format") conjuncts.push(withFormats ? formatRule(String(member)) : {});
      else plain[keyword] = member;
    }
    return { ...withModernSpelling(plain, place), allOf: conjuncts };
  }

  function verdict(withFormats: boolean): boolean {
    const lookup = new Proxy({}, { get: (_, id) => translate(places.get(id) ?? root, withFormats) });
    return validator().validate(value, link(root), "2020-12", lookup).valid;
  }

  try {
    const strict = verdict(true);
    return strict === verdict(false) ? strict : undefined;
  } catch (error) {
    if (error instanceof Undecidable) return undefined;
    throw error;
  }
}

/** Validators in common use disagree on unknown types, on empty unions, and on what some keywords leave unevaluated. */
function isContested(schema: JsonObject): boolean {
  if (![schema.type ?? []].flat().every((name) => TYPE_NAMES.has(name))) return true;
  const has = (keyword: string) => schema[keyword] !== undefined;
  if (["anyOf", "oneOf"].some((keyword) => has(keyword) && !isUnion(schema[keyword]))) return true;
  const isConditional = ["anyOf", "oneOf", "if", "dependentSchemas"].some(has);
  if (has("unevaluatedItems")) return isConditional || ["contains", "allOf", "$ref"].some(has);
  return has("unevaluatedProperties") && (has("if") || has("dependentSchemas"));
}

function formatRule(format: string): PlainSchema {
  if (!SAMPLE_ONLY.has(format)) return Object.hasOwn(validator().format, format) ? { format } : {};
  return { anyOf: [{ not: { type: "string" } }, { const: FORMAT_SAMPLES.get(format) }] };
}

/** `nullable` and draft 4's exclusive bounds, as 2020-12 writes them. */
function withModernSpelling(plain: JsonObject, place: Place): JsonObject {
  const modern = { ...plain };
  if (plain.type !== undefined) {
    modern.type = [plain.type, isNullable(place) ? "null" : []].flat();
  }
  for (const [bound, exclusive] of [
    ["minimum", "exclusiveMinimum"],
    ["maximum", "exclusiveMaximum"],
  ] as const) {
    if (typeof plain[exclusive] === "boolean")
      modern[exclusive] = plain[exclusive] ? numberOf(plain[bound]) : undefined;
  }
  return modern;
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null) return [];
  return [...(isObject(value) ? Object.keys(value) : []), ...Object.values(value).flatMap(textsIn)];
}
