import type { Place } from "../document/place.js";
import { isObject } from "../json.js";
import { memo } from "../memo.js";
import { onlyShapeOf, propertiesOf } from "../schema/properties.js";
import type { Shape } from "../schema/shape.js";
import { OBJECT } from "../schema/types.js";

/** A union's variants by the constant that they give one tag; under undefined, those that give it none. */
type Index = Map<string | undefined, Place[]>;

const indexes = new WeakMap<Place, Map<string | undefined, Index>>();

/** The properties that have a constant, with its canonical text. */
export function tagsOf(shape: Shape): Map<string, string> {
  const tags = new Map<string, string>();
  const { declared, declaring } = propertiesOf(shape);
  for (const name of shape.types & OBJECT ? declared : []) {
    if (!declaring.some(({ fields }) => mayBeConstant(fields[name]))) continue;
    const only = onlyShapeOf(shape, name);
    const constant = only && constantOf(only);
    if (constant !== undefined) tags.set(name, constant);
  }
  return tags;
}

/**
 * The variants of a union that a shape's constant, or that of a property which it requires, does not rule out;
 * undefined where it has none. This keeps large tagged unions from being compared each with each.
 */
export function sharingTag(shape: Shape, union: Place, { reader }: Shape): Place[] | undefined {
  const tags = shape.types === OBJECT ? [...shape.derived(tagsOf)] : [];
  const [name, constant] = tags.find(([key]) => propertiesOf(shape).required.has(key)) ?? [
    undefined,
    constantOf(shape),
  ];
  if (constant === undefined) return undefined;
  const byName = memo(indexes, union, () => new Map<string | undefined, Index>());
  const index = memo(byName, name, () => {
    const variants: Index = new Map();
    for (const variant of union.members()) {
      const { shapes, nonNullShapes } = reader.read(variant);
      const constants = nonNullShapes.map((own) =>
        name === undefined ? constantOf(own) : own.derived(tagsOf).get(name),
      );
      for (const own of new Set(shapes ? constants : [undefined])) memo(variants, own, () => []).push(variant);
    }
    return variants;
  });
  return [...(index.get(constant) ?? []), ...(index.get(undefined) ?? [])];
}

function constantOf({ values }: Shape): string | undefined {
  return values?.size === 1 ? [...values.keys()][0] : undefined;
}

function mayBeConstant(schema: unknown): boolean {
  return isObject(schema) && ("const" in schema || "enum" in schema || "$ref" in schema || "allOf" in schema);
}
