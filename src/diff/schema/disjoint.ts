import { shapeAccepts } from "./accepts.js";
import { itemSchema } from "./items.js";
import { ITEMS, isWithin, MEASURES, type Measure, reachOf } from "./limits.js";
import { propertiesOf, propertySchema } from "./properties.js";
import type { Schema } from "./schema.js";
import type { Shape } from "./shape.js";
import { ARRAY, OBJECT, STRING } from "./types.js";

const MAX_DEPTH = 3;

/**
 * Whether provably no value of `shape` matches `other`. With `declaredOnly`, an object of `shape` is taken to have no
 * properties but the declared ones, which is how APIs use their open objects.
 */
export function isDisjoint(shape: Shape, other: Schema | undefined, declaredOnly = false, depth = 0): boolean {
  return other?.shapes?.every((second) => shapesAreDisjoint(shape, second, declaredOnly, depth)) ?? false;
}

function shapesAreDisjoint(first: Shape, second: Shape, declaredOnly: boolean, depth: number): boolean {
  first.reader.budget.spend();
  let shared = first.types & second.types;
  if (shared === 0) return true;
  const [listed, other] = first.values ? [first, second] : [second, first];
  if (listed.values) return [...listed.values.values()].every((value) => shapeAccepts(other, value) === false);

  const membersAreDisjoint = (ours: Schema | undefined, theirs: Schema | undefined) =>
    depth < MAX_DEPTH && ours?.shapes?.every((shape) => isDisjoint(shape, theirs, declaredOnly, depth + 1)) === true;

  if (shared & OBJECT) {
    const ours = propertiesOf(first);
    const theirs = propertiesOf(second);
    // By the same reading, a schema that declares properties and forgets its type means an object.
    if (declaredOnly && ours.declared.size + ours.required.size > 0) shared = OBJECT;
    const isAbsent = (name: string) => declaredOnly && !ours.declared.has(name) && !ours.required.has(name);
    const tellsApart = (name: string) =>
      isAbsent(name) || membersAreDisjoint(propertySchema(first, name), propertySchema(second, name));
    if ([...theirs.required, ...ours.required].some(tellsApart)) shared &= ~OBJECT;
  }
  for (const measure of MEASURES) {
    if (shared & measure.types && (isBelow(first, second, measure) || isBelow(second, first, measure))) {
      shared &= ~measure.types;
    }
  }
  if (shared === STRING) {
    const { patterns } = first.reader;
    return first
      .each("pattern")
      .some((ours) => second.each("pattern").some((theirs) => patterns.areApart(`${ours.value}`, `${theirs.value}`)));
  }
  if (shared === ARRAY && [first, second].some((shape) => reachOf(shape, ITEMS, "min").value > 0)) {
    return membersAreDisjoint(itemSchema(first, 0), itemSchema(second, 0));
  }
  return shared === 0;
}

function isBelow(lower: Shape, upper: Shape, measure: Measure): boolean {
  const max = reachOf(lower, measure, "max");
  const min = reachOf(upper, measure, "min");
  return !isWithin(max.value, min, "min") || !isWithin(min.value, max, "max");
}
