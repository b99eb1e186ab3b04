import type { Place } from "../document/place.js";
import { numberOf } from "./keywords.js";
import type { Schema } from "./schema.js";
import type { Shape } from "./shape.js";
import { tupleOf, unevaluatedItems } from "./unevaluated.js";

/** How many items must match the schema at `at`. */
interface Contains {
  at: Place;
  min: number;
  max: number;
}

/** The number of leading positions that have rules of their own. */
export function prefixLength(shape: Shape): number {
  return shape.derived(tuples).reduce((longest, { prefix }) => Math.max(longest, prefix.length), 0);
}

/** All that applies to the item at one position. */
export function itemSchema(shape: Shape, index: number): Schema {
  return shape.reader.read(
    ...shape.derived(tuples).flatMap(({ prefix, rest }) => (index < prefix.length ? prefix[index] : rest) ?? []),
  );
}

export function containsOf(shape: Shape): Contains[] {
  return shape.each("contains").map((at) => ({
    at,
    min: numberOf(at.parent?.fields.minContains) ?? 1,
    max: numberOf(at.parent?.fields.maxContains) ?? Number.POSITIVE_INFINITY,
  }));
}

export function uniqueItemsOf(shape: Shape): Place | undefined {
  return shape.each("uniqueItems").find(({ value }) => value);
}

function tuples(shape: Shape): { prefix: (Place | undefined)[]; rest: Place | undefined }[] {
  const fixed = shape.derived(unevaluatedItems).filter(({ isFixed }) => isFixed);
  const remainders = fixed.map(({ at, claims }) => {
    const length = claims.reduce((longest, { place }) => Math.max(longest, Number(place.key) + 1), 0);
    return { prefix: Array.from({ length }, () => undefined), rest: at };
  });
  return [...shape.conjuncts.map(tupleOf), ...remainders];
}
