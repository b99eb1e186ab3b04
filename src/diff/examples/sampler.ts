import type { Step } from "../inclusion/pair.js";
import { canonical, type JsonObject, stringsOf } from "../json.js";
import { accepts, shapeAccepts } from "../schema/accepts.js";
import { containsOf, itemSchema, prefixLength, uniqueItemsOf } from "../schema/items.js";
import { ITEMS, limitOf, PROPERTIES } from "../schema/limits.js";
import { propertiesOf, propertySchema } from "../schema/properties.js";
import type { Schema } from "../schema/schema.js";
import { Shape } from "../schema/shape.js";
import { ARRAY, BOOLEAN, NULL, NUMBER, OBJECT, SINGLE_TYPES, STRING, typeOf } from "../schema/types.js";
import { numbersFor, stringsFor } from "./scalars.js";

const MAX_MEMBERS = 200;
const MAX_DEPTH = 12;
/** How many values of a member are tried inside its parent. */
const VARIETY = 12;

/**
 * Makes values that a schema accepts, the simplest first. Hints are shapes that the caller wants to break: their bounds
 * and members steer the search, without any promise that a value breaks them.
 */
export function* valuesOf(schema: Schema | undefined, hints: readonly Shape[] = [], depth = 0): Generator<unknown> {
  const shapes = schema?.shapes ?? [];
  // The simplest value of each variant, before the search goes deep into one.
  if (shapes.length > 1) for (const shape of shapes) yield* first(valuesOfShape(shape, hints, depth), 1);
  for (const shape of shapes) yield* valuesOfShape(shape, hints, depth);
}

export function* valuesOfShape(shape: Shape, hints: readonly Shape[] = [], depth = 0): Generator<unknown> {
  if (depth > MAX_DEPTH) return;
  const seen = new Set<string>();
  for (const value of shape.values?.values() ?? candidates(shape, hints, depth)) {
    const text = canonical(value);
    shape.reader.budget.spend(1 + (text.length >> 6));
    if (!seen.has(text) && shapeAccepts(shape, value)) yield value;
    seen.add(text);
  }
}

/** The values that have both shapes. */
export function meet(one: Shape, other: Shape): Shape {
  const [atoms, picks] = [
    [...one.atoms, ...other.atoms],
    [...one.picks, ...other.picks],
  ];
  const unresolved = [...one.unresolved, ...other.unresolved];
  return new Shape(one.reader, { atoms, picks, unresolved, types: one.declaredTypes & other.declaredTypes });
}

/** Values of `shape` that hold `member` at a step. */
export function* containing(shape: Shape, step: Step, member: unknown, other?: Shape): Generator<unknown> {
  if ("item" in step) {
    const length = Math.max(step.item + 1, limitOf(shape, ITEMS, "min").value);
    for (const items of first(arraysOfLength(shape.only(ARRAY), length, 0), 3)) yield items.with(step.item, member);
    return;
  }
  const name = nameOf(step, shape, other);
  if (name === undefined) return;
  for (const base of first(objects(shape.only(OBJECT), [], 0, { [name]: member }), VARIETY))
    yield { ...base, [name]: member };
}

export function memberSchema(shape: Shape, step: Step, other?: Shape): Schema | undefined {
  if ("item" in step) return itemSchema(shape, step.item);
  const name = nameOf(step, shape, other);
  return name === undefined ? undefined : propertySchema(shape, name);
}

export function* first<Item>(items: Iterable<Item>, count: number): Generator<Item> {
  let left = count;
  for (const item of items) {
    yield item;
    if (--left <= 0) return;
  }
}

function nameOf(step: Exclude<Step, { item: number }>, shape: Shape, other = shape): string | undefined {
  if ("property" in step) return step.property;
  const isFree = (name?: string) =>
    name !== undefined && [shape, other].every((side) => !propertiesOf(side).declared.has(name));
  const { pattern } = step;
  if (pattern !== undefined)
    return [1, 5, 8].map((length) => shape.reader.patterns.sample([pattern], length)).find(isFree);
  return [...first(valuesOf(shape.reader.read(...shape.each("propertyNames"))), 3)]
    .concat("extra")
    .map((name) => (name === "string" ? "extra" : String(name)))
    .find(isFree);
}

function* candidates(shape: Shape, hints: readonly Shape[], depth: number): Generator<unknown> {
  const { declared, required } = propertiesOf(shape);
  const likely = declared.size + required.size > 0 ? OBJECT : shape.each("items").length > 0 ? ARRAY : STRING;
  for (const type of new Set([likely, ...SINGLE_TYPES])) {
    if (!(type & shape.types)) continue;
    if (type === STRING) yield* stringsFor(shape, hints);
    if (type & NUMBER) yield* [...numbersFor(shape, hints)].filter((number) => typeOf(number) === type);
    if (type === BOOLEAN) yield* [true, false];
    if (type === NULL) yield null;
    if (type === ARRAY) yield* arrays(shape, hints, depth);
    if (type === OBJECT) yield* objects(shape, hints, depth);
  }
}

function* arrays(shape: Shape, hints: readonly Shape[], depth: number): Generator<unknown[]> {
  const counts = (source: Shape) => [
    limitOf(source, ITEMS, "min").value - 1,
    limitOf(source, ITEMS, "max").value + 1,
    prefixLength(source) + 1,
    ...containsOf(source).flatMap(({ min, max }) => [min, min - 1, max + 1]),
  ];
  const shortest = limitOf(shape, ITEMS, "min").value;
  const lengths = new Set(
    [shortest, ...[shape, ...hints].flatMap(counts), 1, 2].filter(
      (length) => length >= shortest && length <= MAX_MEMBERS,
    ),
  );
  for (const length of lengths) yield* arraysOfLength(shape, length, depth, hints);
}

function* arraysOfLength(
  shape: Shape,
  length: number,
  depth: number,
  hints: readonly Shape[] = [],
): Generator<unknown[]> {
  if (length > MAX_MEMBERS) return;
  const isUnique = uniqueItemsOf(shape) !== undefined;
  const base: unknown[] = [];
  for (let index = 0; index < length; index++) {
    const taken = new Set(isUnique ? base.map(canonical) : []);
    const [item] = first(
      filter(valuesOf(itemSchema(shape, index), [], depth + 1), (value) => !taken.has(canonical(value))),
      1,
    );
    if (item === undefined) return;
    base.push(item);
  }
  yield base;
  if (length === 0) return;
  const last = itemSchema(shape, length - 1);
  const wanted = [shape, ...hints].flatMap(containsOf).flatMap(({ at }) => shape.reader.read(at).shapes ?? []);
  const itemHints = [...wanted, ...hints.flatMap((hint) => itemSchema(hint, length - 1).shapes ?? [])];
  const matching = (last.shapes ?? []).flatMap((own) => wanted.map((other) => meet(own, other)));
  const variety = [...matching.map((both) => valuesOfShape(both, [], depth + 1)), valuesOf(last, itemHints, depth + 1)];
  for (const values of variety) {
    for (const item of first(values, VARIETY)) yield* [base.map(() => item), base.with(-1, item)];
  }
}

/** `given` holds members that need not be made, which is what lets a recursive object end. */
function* objects(shape: Shape, hints: readonly Shape[], depth: number, given: JsonObject = {}): Generator<JsonObject> {
  const { declared, required, dependentNames } = propertiesOf(shape);
  const memberValues = (name: string, steering: readonly Shape[] = []) =>
    valuesOf(
      propertySchema(shape, name),
      steering.flatMap((hint) => propertySchema(hint, name)?.shapes ?? []),
      depth + 1,
    );

  function extend(object: JsonObject, names: Iterable<string>): JsonObject {
    const members = new Map(Object.entries(object));
    const pending = new Set([...members.keys(), ...names]);
    for (const name of pending) {
      const [value] = members.has(name) ? [members.get(name)] : first(memberValues(name), 1);
      if (value !== undefined) members.set(name, value);
      for (const { key, value: others } of dependentNames)
        if (key === name) for (const other of stringsOf(others)) pending.add(other);
    }
    return Object.fromEntries(members);
  }

  let base = extend(given, required.keys());
  if ([...required.keys()].some((name) => !Object.hasOwn(base, name))) return;
  const optional = [...declared.keys()].filter((name) => !required.has(name));
  const ofSize = (size: number) => {
    const spare = [
      ...optional,
      ...Array.from({ length: Math.min(size, MAX_MEMBERS) }, (_, index) => `extra${index + 1}`),
    ];
    return extend(
      base,
      spare.filter((name) => !Object.hasOwn(base, name)).slice(0, Math.max(0, size - Object.keys(base).length)),
    );
  };
  base = ofSize(limitOf(shape, PROPERTIES, "min").value);
  yield base;

  const steering = [...hints, ...conditionsOf(shape)];
  const mentioned = steering.flatMap((hint) => [
    ...propertiesOf(hint).declared.keys(),
    ...propertiesOf(hint).required.keys(),
  ]);
  for (const size of hints.map((hint) => limitOf(hint, PROPERTIES, "max").value + 1))
    if (size <= MAX_MEMBERS) yield ofSize(size);
  for (const name of new Set([...mentioned, ...optional, ...namesAgainst(hints, depth), "extra", ...required.keys()])) {
    for (const value of first(memberValues(name, steering), mentioned.includes(name) ? VARIETY : 2)) {
      yield extend({ ...base, [name]: value }, []);
    }
  }
  yield extend(base, [...optional, ...mentioned]);
}

/** The subschemas that a value of the shape may also have to meet or avoid. */
function conditionsOf(shape: Shape): Shape[] {
  const places = [
    ...["if", "then", "else", "not"].flatMap((keyword) => shape.each(keyword)),
    ...propertiesOf(shape).dependentSchemas,
  ];
  return places.flatMap((place) => shape.reader.read(place).shapes ?? []);
}

/** Property names that the hints' `propertyNames` refuse. */
function* namesAgainst(hints: readonly Shape[], depth: number): Generator<string> {
  for (const { reader, rule } of hints.flatMap((hint) =>
    hint.each("propertyNames").map((at) => ({ reader: hint.reader, rule: at })),
  )) {
    const schema = reader.read(rule);
    const isRefused = (name: unknown): name is string => typeof name === "string" && accepts(schema, name) === false;
    yield* [...first(valuesOf(reader.read(), schema.shapes, depth + 1), VARIETY * 2)].filter(isRefused);
  }
}

export function* filter<Item>(items: Iterable<Item>, keep: (item: Item) => unknown): Generator<Item> {
  for (const item of items) if (keep(item)) yield item;
}
