import { isObject } from "../json.js";

const isSchema = (value: unknown) => typeof value === "boolean" || isObject(value);
const isText = (value: unknown) => typeof value === "string";
const isFlag = (value: unknown) => typeof value === "boolean";
const isNumber = (value: unknown) => numberOf(value) !== undefined;
const isExclusiveBound = (value: unknown) => isFlag(value) || isNumber(value);
const isNames = (value: unknown) => Array.isArray(value) && value.every(isText);
const isOpaque = () => false;

/** Each keyword that bears on a message, with the test of a value that the engine understands. */
export const CONSTRAINTS = new Map<string, (value: unknown) => boolean>([
  ...keyed(isNumber, "minimum maximum multipleOf minLength maxLength minItems maxItems"),
  ...keyed(isNumber, "minContains maxContains minProperties maxProperties"),
  ...keyed(isExclusiveBound, "exclusiveMinimum exclusiveMaximum"),
  ...keyed(isText, "$ref $dynamicRef $recursiveRef pattern format contentEncoding contentMediaType"),
  ...keyed(isFlag, "uniqueItems nullable"),
  ...keyed(isSchema, "not if then else contains propertyNames additionalProperties additionalItems"),
  ...keyed(isSchema, "unevaluatedProperties unevaluatedItems"),
  ...keyed(isObject, "properties patternProperties dependentSchemas"),
  ["dependentRequired", (value) => isObject(value) && Object.values(value).every(isNames)],
  ["dependencies", (value) => isObject(value) && Object.values(value).every((one) => isNames(one) || isSchema(one))],
  ...keyed(Array.isArray, "enum allOf prefixItems"),
  ...keyed(isUnion, "anyOf oneOf"),
  ...keyed(isOpaque, "xml contentSchema extends disallow divisibleBy"),
  ["items", (value) => isSchema(value) || Array.isArray(value)],
  ["required", (value) => value === false || Array.isArray(value)],
  ["type", (value) => isText(value) || Array.isArray(value)],
  ["const", () => true],
]);

export const ANNOTATIONS = ["title", "description", "example", "examples", "externalDocs"] as const;

/** The keys under which reusable schemas stand by name. */
export const SCHEMA_MAPS: ReadonlySet<string> = new Set(["schemas", "definitions", "$defs"]);

const OTHERS = new Set<string>([
  ...ANNOTATIONS,
  ..."$schema $id $anchor $dynamicAnchor $comment $defs definitions default deprecated readOnly writeOnly".split(" "),
]);

export function isKeyword(key: string): boolean {
  return CONSTRAINTS.has(key) || OTHERS.has(key);
}

/** No draft allows an empty union. Taken at its word, it would hide every change beside it. */
export function isUnion(value: unknown): boolean {
  return Array.isArray(value) && value.length > 0;
}

/** A number, also where its author put it in quotes. */
export function numberOf(value: unknown): number | undefined {
  const number = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  return typeof number === "number" && !Number.isNaN(number) ? number : undefined;
}

function keyed(test: (value: unknown) => boolean, keywords: string): [string, typeof test][] {
  return keywords.split(" ").map((keyword) => [keyword, test]);
}
