import { textOf } from "../json.js";

/** A set of JSON types, one bit each. Numbers are split in two, which puts `integer` inside `number`. */
export type Types = number;

export const NULL = 1;
export const BOOLEAN = 2;
export const INTEGER = 4;
export const FRACTION = 8;
export const STRING = 16;
export const ARRAY = 32;
export const OBJECT = 64;
export const NUMBER = INTEGER | FRACTION;
export const ANY = 127;
export const NOT_NULL = ANY & ~NULL;

/** In the order in which examples try them. */
export const SINGLE_TYPES = [STRING, INTEGER, FRACTION, BOOLEAN, OBJECT, ARRAY, NULL] as const;

const BY_NAME = new Map<string, Types>([
  ["string", STRING],
  ["number", NUMBER],
  ["integer", INTEGER],
  ["boolean", BOOLEAN],
  ["object", OBJECT],
  ["array", ARRAY],
  ["null", NULL],
]);

/** Names from programming languages, which sloppy documents use. */
const ALIASES = new Map([
  ["int", INTEGER],
  ["long", INTEGER],
  ["float", NUMBER],
  ["double", NUMBER],
  ["bool", BOOLEAN],
  ["file", STRING],
]);

/** The types that a `type` keyword allows; undefined where it has an unknown name. */
export function declaredTypes(keyword: unknown): Types | undefined {
  if (keyword === undefined) return ANY;
  let types = 0;
  // YAML reads an unquoted `null` as the value, which textOf turns back into the name.
  for (const name of Array.isArray(keyword) ? keyword : [keyword]) {
    const named = BY_NAME.get(textOf(name).trim().toLowerCase()) ?? ALIASES.get(name);
    if (named === undefined) return undefined;
    types |= named;
  }
  return types;
}

export function typeOf(value: unknown): Types {
  if (value === null || value === undefined) return NULL;
  if (typeof value === "number") return Number.isInteger(value) ? INTEGER : FRACTION;
  if (typeof value === "object") return Array.isArray(value) ? ARRAY : OBJECT;
  return typeof value === "boolean" ? BOOLEAN : STRING;
}

export function typeNames(types: Types): string[] {
  if ((types & NOT_NULL) === NOT_NULL) return ["any type"];
  const names = [...BY_NAME].filter(([name, named]) => {
    if (name === "number") return (types & FRACTION) !== 0;
    return name === "integer" ? (types & NUMBER) === INTEGER : (types & named) !== 0;
  });
  return names.length > 0 ? names.map(([name]) => name) : ["nothing"];
}
