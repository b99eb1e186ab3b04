import type { Schema } from "../schema/schema.js";
import { Shape } from "../schema/shape.js";

export const MAX_MEMBERS = 300;
/** How many values of a member are tried inside its parent. */
export const VARIETY = 12;

/** Where arrays and objects get their members from. */
export interface MemberValues {
  /** The plainest value of a schema; undefined where none is found. */
  simplest(schema: Schema | undefined): unknown;
  /** More values, steered by the hints. Far from the change there are none, which keeps the search small. */
  various(shapes: readonly Shape[] | undefined, hints?: readonly Shape[]): Iterable<unknown>;
}

/** The values that have both shapes. */
export function intersect(one: Shape, other: Shape): Shape {
  return new Shape(one.reader, {
    conjuncts: [...one.conjuncts, ...other.conjuncts],
    choices: [...one.choices, ...other.choices],
    unresolved: [...one.unresolved, ...other.unresolved],
    unions: [...one.unions, ...other.unions],
    types: one.declaredTypes & other.declaredTypes,
  });
}
