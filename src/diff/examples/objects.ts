import { subtypesOf } from "../document/subtypes.js";
import { type JsonObject, stringsOf } from "../json.js";
import { accepts, otherVariantsOf } from "../schema/accepts.js";
import { limitOf, PROPERTIES } from "../schema/limits.js";
import { propertiesOf, propertySchema } from "../schema/properties.js";
import type { Shape } from "../schema/shape.js";
import { SINGLE_TYPES, STRING } from "../schema/types.js";
import { MAX_MEMBERS, type MemberValues, VARIETY } from "./member-values.js";
import { filter, first } from "./sequences.js";

/** Objects to try, each with the `given` members: what is required and no more, then one variation at a time. */
export function* objectsFor(
  shape: Shape,
  hints: readonly Shape[],
  memberValues: MemberValues,
  given: JsonObject = {},
): Generator<JsonObject> {
  const { declared, required } = propertiesOf(shape);
  const least = extend(shape, given, [...required], memberValues);
  if ([...required].some((name) => !Object.hasOwn(least, name))) return;
  const optional = [...declared].filter((name) => !Object.hasOwn(least, name));

  function ofSize(size: number): JsonObject {
    const missing = Math.min(Math.max(0, size - Object.keys(least).length), MAX_MEMBERS);
    const extras = Array.from({ length: missing }, (_, index) => `extra${index + 1}`);
    return missing === 0 ? least : extend(shape, least, [...optional, ...extras].slice(0, missing), memberValues);
  }

  const smallest = ofSize(limitOf(shape, PROPERTIES, "min").value);
  yield smallest;
  const base = avoidOtherVariants(shape, smallest, memberValues);
  if (base !== smallest) yield base;
  for (const { value, at } of hints.map((hint) => limitOf(hint, PROPERTIES, "max")))
    if (at) yield { ...base, ...ofSize(value + 1) };

  const steering = [...hints, ...conditionsOf(shape)];
  const mentioned = steering.map(propertiesOf).flatMap((hint) => [...hint.declared, ...hint.required]);
  for (const name of new Set([...refusedNames(hints, memberValues), ...mentioned, ...optional, "extra", ...required])) {
    if (Object.hasOwn(given, name)) continue;
    const memberHints = steering.flatMap((hint) => propertySchema(hint, name)?.shapes ?? []);
    const values = memberValues.various(propertySchema(shape, name)?.shapes, memberHints);
    for (const value of first(values, mentioned.includes(name) ? VARIETY : 2)) {
      yield extend(shape, { ...base, [name]: value }, [], memberValues);
    }
  }
}

/** Adds the named members, and those that their presence makes necessary. */
function extend(shape: Shape, object: JsonObject, names: string[], memberValues: MemberValues): JsonObject {
  const members = new Map(Object.entries(object));
  const pending = new Set([...names, ...members.keys()]);
  for (const name of pending) {
    for (const dependent of propertiesOf(shape).dependentNames.filter(({ key }) => key === name)) {
      for (const other of stringsOf(dependent.value)) pending.add(other);
    }
    const value = members.has(name)
      ? undefined
      : (tagOf(shape, name) ?? memberValues.simplest(propertySchema(shape, name)));
    if (value !== undefined) members.set(name, value);
  }
  return Object.fromEntries(members);
}

/** The value with which a discriminator's property selects this shape. */
function tagOf(shape: Shape, name: string): string | undefined {
  const owner = shape.each("discriminator").find(({ fields }) => fields.propertyName === name)?.parent;
  const [tag] =
    [...(owner ? subtypesOf(owner) : [])].find(([, type]) => shape.conjuncts.some((conjunct) => conjunct === type)) ??
    [];
  return tag !== undefined && accepts(propertySchema(shape, name), tag) ? tag : undefined;
}

/** Open objects match the other variants of a `oneOf` too, until they have a property that each of those refuses. */
function avoidOtherVariants(shape: Shape, start: JsonObject, memberValues: MemberValues): JsonObject {
  let object = start;
  for (const sibling of otherVariantsOf(shape).map((place) => shape.reader.read(place))) {
    if (!accepts(sibling, object)) continue;
    const [other] = sibling.nonNullShapes;
    for (const name of other ? propertiesOf(other).declared : []) {
      const isRefused = (value: unknown) => accepts(sibling, { ...object, [name]: value }) === false;
      const values = first(memberValues.various(propertySchema(shape, name)?.shapes?.flatMap(byType)), VARIETY);
      const [value] = Object.hasOwn(object, name) ? [] : first(filter(values, isRefused), 1);
      if (value === undefined) continue;
      object = { ...object, [name]: value };
      break;
    }
  }
  return object;
}

function byType(shape: Shape): Shape[] {
  return SINGLE_TYPES.filter((type) => type & shape.types).map((type) => shape.only(type));
}

/** The subschemas that a value of the shape may also have to meet or avoid. */
function conditionsOf(shape: Shape): Shape[] {
  const places = ["if", "then", "else", "not"].flatMap((keyword) => shape.each(keyword));
  return [...places, ...propertiesOf(shape).dependentSchemas].flatMap((place) => shape.reader.read(place).shapes ?? []);
}

/** Property names that the hints' `propertyNames` refuse. */
function refusedNames(hints: readonly Shape[], memberValues: MemberValues): string[] {
  return hints.flatMap((hint) =>
    hint.each("propertyNames").flatMap((place) => {
      const rule = hint.reader.read(place);
      const texts = memberValues.various(
        hint.reader.read().shapes?.map((shape) => shape.only(STRING)),
        rule.shapes,
      );
      return [
        ...first(
          filter(texts, (name) => accepts(rule, name) === false),
          3,
        ),
      ].map(String);
    }),
  );
}
