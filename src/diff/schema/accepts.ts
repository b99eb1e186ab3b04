import type { Place } from "../document/place.js";
import { canonical, isObject, type JsonObject, stringsOf } from "../json.js";
import { formatsOf, numberHasFormat, typesOfFormat } from "./formats.js";
import { containsOf, itemSchema, uniqueItemsOf } from "./items.js";
import { ENDS, isMultiple, isWithin, limitOf, MEASURES } from "./limits.js";
import { propertiesOf, propertySchema } from "./properties.js";
import type { Schema } from "./schema.js";
import type { Shape } from "./shape.js";
import { typeOf } from "./types.js";
import { type Claim, type Unevaluated, unevaluatedItems, unevaluatedProperties } from "./unevaluated.js";

/** Undefined where the engine cannot tell. */
export type Validity = boolean | undefined;

type Check = [Validity, keyword?: Place | undefined];

/** Whether a schema accepts one value. Formats of strings are taken on trust. */
export function accepts(schema: Schema | undefined, value: unknown): Validity {
  if (!schema?.shapes) return undefined;
  schema.validities ??= new Map();
  if (!schema.validities.has(value)) {
    // A schema that leads back to itself for the same value finds this, and cannot tell.
    schema.validities.set(value, undefined);
    schema.validities.set(
      value,
      some(schema.shapes, (shape) => shapeAccepts(shape, value)),
    );
  }
  return schema.validities.get(value);
}

export function shapeAccepts(shape: Shape, value: unknown): Validity {
  shape.reader.budget.spend();
  if (!(shape.declaredTypes & typeOf(value)) || shape.values?.has(canonical(value)) === false) return false;
  return every(checks(shape, value), ([validity]) => validity);
}

/** Whether one keyword of a shape refuses a value, whatever the others say. */
export function isRefusedBy(keyword: Place, shape: Shape, value: unknown): boolean {
  if (shape.lists.some(({ at }) => at === keyword)) return shape.values?.has(canonical(value)) === false;
  return [...checks(shape, value)].some(([validity, at]) => validity === false && at === keyword);
}

/** The other variants of each `oneOf` that a shape has chosen from, none of which its values may match. */
export function otherVariantsOf(shape: Shape): Place[] {
  return shape.choices.flatMap((choice) =>
    choice.parent?.key === "oneOf" ? choice.parent.members().filter((variant) => variant !== choice) : [],
  );
}

function* checks(shape: Shape, value: unknown): Generator<Check> {
  const matches = (place: Place) => accepts(shape.reader.read(place), value);
  if (shape.unresolved.length > 0) yield [undefined];
  for (const measure of MEASURES) {
    if (!(measure.types & typeOf(value))) continue;
    for (const end of ENDS) {
      const limit = limitOf(shape, measure, end);
      if (limit.at) yield [isWithin(measure.of(value), limit, end), limit.at];
    }
  }
  if (typeof value === "number") yield* numberChecks(shape, value);
  if (typeof value === "string") {
    for (const at of shape.each("pattern")) yield [shape.reader.patterns.matches(String(at.value), value), at];
  }
  if (Array.isArray(value)) yield* arrayChecks(shape, value);
  if (isObject(value)) yield* objectChecks(shape, value);
  for (const excluded of [...shape.each("not"), ...otherVariantsOf(shape)]) yield [not(matches(excluded)), excluded];
  for (const condition of shape.each("if")) {
    const met = matches(condition);
    const owner = condition.parent ?? condition;
    for (const [at, isExempt] of [
      [owner.at("then"), not(met)],
      [owner.at("else"), met],
    ] as const) {
      yield [isExempt || some([isExempt, matches(at)], (validity) => validity), at];
    }
  }
}

function* numberChecks(shape: Shape, value: number): Generator<Check> {
  for (const at of shape.each("multipleOf")) {
    const divisor = Number(at.value);
    // Validators that divide floats disagree with those that use decimals.
    const asDecimals = isMultiple(value, divisor);
    yield [asDecimals === Number.isInteger(value / divisor) ? asDecimals : undefined, at];
  }
  for (const format of formatsOf(shape).keys()) {
    if (typesOfFormat(format) & typeOf(value) && numberHasFormat(value, format) === false) yield [undefined];
  }
}

function* arrayChecks(shape: Shape, items: unknown[]): Generator<Check> {
  for (const [index, item] of items.entries()) yield [accepts(itemSchema(shape, index), item)];
  const unique = uniqueItemsOf(shape);
  if (unique) yield [new Set(items.map(canonical)).size === items.length, unique];
  for (const { at, min, max } of containsOf(shape)) {
    const validities = items.map((item) => accepts(shape.reader.read(at), item));
    const count = validities.filter(Boolean).length;
    yield [validities.includes(undefined) ? undefined : count >= min && count <= max, at];
  }
  yield* unevaluatedChecks(shape, shape.derived(unevaluatedItems), items);
}

function* objectChecks(shape: Shape, object: JsonObject): Generator<Check> {
  const { required, dependentNames, dependentSchemas } = propertiesOf(shape);
  const has = (name: string) => Object.hasOwn(object, name);
  for (const name of required) yield [has(name)];
  for (const [name, value] of Object.entries(object)) {
    yield [accepts(propertySchema(shape, name), value)];
    for (const rule of shape.each("propertyNames")) yield [accepts(shape.reader.read(rule), name), rule];
  }
  for (const names of dependentNames) if (has(names.key)) yield [stringsOf(names.value).every(has)];
  for (const at of dependentSchemas) if (has(at.key)) yield [accepts(shape.reader.read(at), object), at];
  yield* unevaluatedChecks(shape, shape.derived(unevaluatedProperties), object);
}

function* unevaluatedChecks(shape: Shape, rules: Unevaluated[], whole: object): Generator<Check> {
  const { reader } = shape;
  const covers = ({ kind, place }: Claim, key: string, member: unknown): Validity => {
    if (kind === "pattern") return reader.patterns.matches(place.key, key);
    return kind === "contains" ? accepts(reader.read(place), member) : kind === "all" || place.key === key;
  };
  const holds = ({ guards }: Claim) =>
    every(guards, ({ kind, place }) => {
      if (kind === "has") return Object.hasOwn(whole, place.key);
      const matches = accepts(reader.read(place), whole);
      return kind === "matches" ? matches : not(matches);
    });
  for (const { at, claims } of rules.filter(({ isFixed }) => !isFixed)) {
    for (const [key, member] of Object.entries(whole)) {
      const claimed = some(claims, (claim) => covers(claim, key, member) && holds(claim));
      yield [some([claimed, accepts(reader.read(at), member)], (validity) => validity), at];
    }
  }
}

function not(validity: Validity): Validity {
  return validity === undefined ? undefined : !validity;
}

function every<Item>(items: Iterable<Item>, test: (item: Item) => Validity): Validity {
  let all: Validity = true;
  for (const item of items) {
    const validity = test(item);
    if (validity === false) return false;
    if (validity === undefined) all = undefined;
  }
  return all;
}

function some<Item>(items: Iterable<Item>, test: (item: Item) => Validity): Validity {
  return not(every(items, (item) => not(test(item))));
}
