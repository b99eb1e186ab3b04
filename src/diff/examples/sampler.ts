import type { Step } from "../inclusion/pair.js";
import { canonical } from "../json.js";
import { shapeAccepts } from "../schema/accepts.js";
import { itemSchema } from "../schema/items.js";
import { ITEMS, limitOf } from "../schema/limits.js";
import { propertiesOf, propertySchema } from "../schema/properties.js";
import type { Schema } from "../schema/schema.js";
import type { Shape } from "../schema/shape.js";
import { ARRAY, BOOLEAN, NULL, NUMBER, OBJECT, SINGLE_TYPES, STRING, typeOf } from "../schema/types.js";
import { arraysFor, arraysOfLength } from "./arrays.js";
import { type MemberValues, VARIETY } from "./member-values.js";
import { objectsFor } from "./objects.js";
import { numbersFor, stringsFor } from "./scalars.js";
import { first } from "./sequences.js";

/** How many levels below a value its members are still varied. */
const VARIED_LEVELS = 3;

const simplestValues = new WeakMap<Schema, unknown>();
const unfinished = new WeakSet<Schema>();

/**
 * Makes values of any of the shapes, the simplest first. Hints are shapes that the caller wants to break: their bounds
 * and members steer the search, without any promise that a value breaks them.
 */
export function* valuesOf(shapes: readonly Shape[] = [], hints: readonly Shape[] = [], depth = 0): Generator<unknown> {
  // The simplest value of each variant, before the search goes deep into one.
  if (shapes.length > 1) for (const shape of shapes) yield* first(valuesOf([shape], hints, depth), 1);
  for (const shape of shapes) {
    const seen = new Set<string>();
    for (const value of shape.values?.values() ?? candidates(shape, hints, memberValuesAt(depth))) {
      const text = canonical(value);
      shape.reader.budget.spend(2 + (text.length >> 6));
      if (!seen.has(text) && shapeAccepts(shape, value)) yield value;
      seen.add(text);
    }
  }
}

export function simplest(schema: Schema | undefined): unknown {
  // A schema that needs a value of itself has none this way.
  if (!schema || unfinished.has(schema)) return undefined;
  if (simplestValues.has(schema)) return simplestValues.get(schema);
  unfinished.add(schema);
  try {
    const [value] = first(valuesOf(schema.shapes, [], VARIED_LEVELS - 1), 1);
    if (value !== undefined) simplestValues.set(schema, value);
    return value;
  } finally {
    unfinished.delete(schema);
  }
}

/** Values of `shape` that hold `member` at a step. A step to an undeclared property also avoids `other`'s names. */
export function* containing(shape: Shape, step: Step, member: unknown, other = shape): Generator<unknown> {
  const memberValues = memberValuesAt(VARIED_LEVELS - 1);
  if ("item" in step) {
    const length = Math.max(step.item + 1, limitOf(shape, ITEMS, "min").value);
    if (length === 1) yield [member];
    for (const items of first(arraysOfLength(shape, length, [], memberValues), 3)) yield items.with(step.item, member);
    return;
  }
  const name = nameAt(step, shape, other);
  if (name !== undefined) yield* first(objectsFor(shape, [], memberValues, { [name]: member }), VARIETY);
}

export function memberSchemas(step: Step, ours: Shape, theirs: Shape): (Schema | undefined)[] {
  if ("item" in step) return [ours, theirs].map((shape) => itemSchema(shape, step.item));
  const name = nameAt(step, ours, theirs);
  return name === undefined ? [] : [ours, theirs].map((shape) => propertySchema(shape, name));
}

function nameAt(step: Exclude<Step, { item: number }>, shape: Shape, other: Shape): string | undefined {
  if ("property" in step) return step.property;
  const { pattern } = step;
  const rules = shape.each("propertyNames");
  const names =
    pattern !== undefined
      ? [3, 1, 8].map((length) => shape.reader.patterns.sample([pattern], length))
      : rules.length > 0
        ? [...first(valuesOf(shape.reader.read(...rules).shapes), 3)].map(String)
        : ["extra", "other"];
  return names.find(
    (name) => name !== undefined && [shape, other].every((side) => !propertiesOf(side).declared.has(name)),
  );
}

function memberValuesAt(depth: number): MemberValues {
  return { simplest, various: (shapes, hints) => (depth < VARIED_LEVELS ? valuesOf(shapes, hints, depth + 1) : []) };
}

function* candidates(shape: Shape, hints: readonly Shape[], memberValues: MemberValues): Generator<unknown> {
  const { declared, required } = propertiesOf(shape);
  const likely = declared.size + required.size > 0 ? OBJECT : shape.each("items").length > 0 ? ARRAY : STRING;
  for (const type of new Set([likely, ...SINGLE_TYPES])) {
    if (!(type & shape.types)) continue;
    if (type === STRING) yield* stringsFor(shape, hints);
    if (type & NUMBER) yield* [...numbersFor(shape, hints)].filter((number) => typeOf(number) === type);
    if (type === BOOLEAN) yield* [true, false];
    if (type === NULL) yield null;
    if (type === ARRAY) yield* arraysFor(shape, hints, memberValues);
    if (type === OBJECT) yield* objectsFor(shape, hints, memberValues);
  }
}
