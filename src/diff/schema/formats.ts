import type { Place } from "../document/place.js";
import type { Shape } from "./shape.js";
import { NUMBER, STRING, type Types } from "./types.js";

/** For each format, the formats that allow all of its values. */
const WIDER = new Map([
  ["int8", ["int16", "int32", "int64", "float", "double"]],
  ["int16", ["int32", "int64", "float", "double"]],
  ["int32", ["int64", "double"]],
  ["uint8", ["uint16", "uint32", "uint64", "int16", "int32", "int64", "float", "double"]],
  ["uint16", ["uint32", "uint64", "int32", "int64", "float", "double"]],
  ["uint32", ["uint64", "int64", "double"]],
  ["float", ["double"]],
  ["uri", ["uri-reference", "iri", "iri-reference"]],
  ["uri-reference", ["iri-reference"]],
  ["iri", ["iri-reference"]],
  ["email", ["idn-email"]],
  ["hostname", ["idn-hostname"]],
]);

/** OpenAPI 3.1's spellings of 3.0's formats. */
const CONTENT = new Map([
  ["contentEncoding base64", "byte"],
  ["contentMediaType application/octet-stream", "binary"],
]);

const STANDARD =
  /^((iso-)?(date|time|date-time)|duration|(idn-)?(email|hostname)|ipv[46]|[ui]ri(-.*)?|url|uuid|regex|.*json-pointer.*|byte|base64url|contentEncoding .*|u?int\d+|float|double)$/;

export function formatsOf(shape: Shape): Map<string, Place> {
  const formats = new Map(shape.each("format").map((at) => [String(at.value), at]));
  for (const at of [...shape.each("contentEncoding"), ...shape.each("contentMediaType")]) {
    const name = `${at.key} ${at.value}`;
    formats.set(CONTENT.get(name) ?? name, at);
  }
  // This one only asks a form to hide the text.
  formats.delete("password");
  formats.delete("");
  return formats;
}

/** Whether JSON Schema or OpenAPI defines it, or validators commonly check it. */
export function isStandardFormat(format: string): boolean {
  return STANDARD.test(format);
}

export function isFormatInside(inner: string, outer: string): boolean {
  return inner === outer || WIDER.get(inner)?.includes(outer) === true;
}

/** The types that a format says something about. Numeric ones count for strings too, as in Google's int64. */
export function typesOfFormat(format: string): Types {
  return /^(date|time|duration|uuid|ipv|byte|binary|content|.*(email|hostname)|[ui]r[il])/.test(format)
    ? STRING
    : STRING | NUMBER;
}

/** Whether a number has a format; undefined where the format is not one of the numeric ones. */
export function numberHasFormat(value: number, format: string): boolean | undefined {
  if (format === "float" || format === "double") return true;
  const range = rangeOfFormat(format);
  return range && Number.isInteger(value) && value >= range.min && value <= range.max;
}

/** The least and the greatest value of a format of whole numbers. */
export function rangeOfFormat(format: string): { min: number; max: number } | undefined {
  const [, unsigned, bits] = /^(u?)int(8|16|32|64)$/.exec(format) ?? [];
  if (!bits) return undefined;
  const span = 2 ** Number(bits);
  return unsigned ? { min: 0, max: span - 1 } : { min: -span / 2, max: span / 2 - 1 };
}
