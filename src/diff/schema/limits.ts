import type { Place } from "../document/place.js";
import { numberOf } from "./keywords.js";
import type { Shape } from "./shape.js";
import { ARRAY, FRACTION, NUMBER, OBJECT, STRING, type Types } from "./types.js";

/** One end of a range. `at` is missing where no keyword sets it. */
export interface Limit {
  value: number;
  exclusive: boolean;
  at?: Place;
}

/** A quantity that schemas bound: a number's value, or the size of a string, array or object. */
export interface Measure {
  types: Types;
  min: string;
  max: string;
  /** What it counts, in the singular and the plural. */
  units?: [string, string];
  of(value: unknown): number;
}

export const VALUE: Measure = { types: NUMBER, min: "minimum", max: "maximum", of: Number };
export const LENGTH: Measure = {
  types: STRING,
  min: "minLength",
  max: "maxLength",
  units: ["character", "characters"],
  of: (text) => [...String(text)].length,
};
const size = (value: unknown) => Object.keys(value ?? {}).length;
export const ITEMS: Measure = { types: ARRAY, min: "minItems", max: "maxItems", units: ["item", "items"], of: size };
export const PROPERTIES: Measure = {
  types: OBJECT,
  min: "minProperties",
  max: "maxProperties",
  units: ["property", "properties"],
  of: size,
};
export const MEASURES = [VALUE, LENGTH, ITEMS, PROPERTIES] as const;

export type End = "min" | "max";
export const ENDS: readonly End[] = ["min", "max"];

/** The tightest limit that a shape's keywords set, in either spelling of exclusive bounds. */
export function limitOf(shape: Shape, measure: Measure, end: End): Limit {
  const open = end === "max" ? Number.POSITIVE_INFINITY : measure === VALUE ? Number.NEGATIVE_INFINITY : 0;
  const exclusiveKeyword = measure !== VALUE ? undefined : end === "min" ? "exclusiveMinimum" : "exclusiveMaximum";
  let tightest: Limit = { value: open, exclusive: false };
  if (!shape.keywords.has(measure[end]) && !(exclusiveKeyword && shape.keywords.has(exclusiveKeyword))) return tightest;
  for (const conjunct of shape.conjuncts) {
    const flagged = exclusiveKeyword !== undefined && conjunct.fields[exclusiveKeyword] === true;
    for (const keyword of exclusiveKeyword ? [measure[end], exclusiveKeyword] : [measure[end]]) {
      const value = numberOf(conjunct.fields[keyword]);
      if (value === undefined) continue;
      const limit = { value, exclusive: flagged || keyword === exclusiveKeyword, at: conjunct.at(keyword) };
      if (!implies(tightest, limit, end)) tightest = limit;
    }
  }
  return tightest;
}

/** The limit as far as the shape's values can reach it: for whole numbers, "above 0" is "at least 1". */
export function reachOf(shape: Shape, measure: Measure, end: End): Limit {
  const limit = limitOf(shape, measure, end);
  if ((measure === VALUE && shape.types & FRACTION) || Math.abs(limit.value) >= Number.MAX_SAFE_INTEGER) return limit;
  const inward = end === "min" ? Math.ceil(limit.value) : Math.floor(limit.value);
  const step = limit.exclusive && inward === limit.value ? (end === "min" ? 1 : -1) : 0;
  return { value: inward + step, exclusive: false };
}

/** Whether all that is within `inner` is within `outer`. */
export function implies(inner: Limit, outer: Limit, end: End): boolean {
  if (inner.value === outer.value) return inner.exclusive || !outer.exclusive;
  return end === "min" ? inner.value > outer.value : inner.value < outer.value;
}

export function isWithin(value: number, limit: Limit, end: End): boolean {
  return implies({ value, exclusive: false }, limit, end);
}

/** As decimals: 0.3 is a multiple of 0.1, though dividing the two floats leaves a remainder. */
export function isMultiple(value: number, divisor: number): boolean {
  if (Number.isInteger(value) && Number.isInteger(divisor)) return value % divisor === 0;
  return Number.isInteger(Number((value / divisor).toPrecision(15)));
}
