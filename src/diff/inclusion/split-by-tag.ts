import { Place } from "../document/place.js";
import { memo } from "../memo.js";
import { accepts } from "../schema/accepts.js";
import { declarationsOf, onlyShapeOf, propertiesOf, propertySchema } from "../schema/properties.js";
import type { Schema } from "../schema/schema.js";
import { Shape } from "../schema/shape.js";
import { BOOLEAN, OBJECT } from "../schema/types.js";
import type { Pair } from "./pair.js";
import { reportLostValue } from "./values.js";

/**
 * Compares an object whose tag has several values with a union that spreads those values over its variants: for each
 * value, the objects that have it with the variant that takes it. Tells whether the shape was such an object.
 */
export function compareSplitByTag(pair: Pair<Schema>, shape: Shape, partner: Shape | undefined): boolean {
  const variants = pair.to.nonNullShapes.filter(({ types }) => types & OBJECT);
  if (variants.length < 2 || !(shape.types & OBJECT) || shape.values) return false;
  for (const name of partner ? changedNames(pair, shape, partner) : propertiesOf(shape).declared) {
    const values = tagValues(shape, name);
    if (values.length < 2 || (partner && values.every((value) => takes(partner, name, value)))) continue;
    const tagged = variants.filter((variant) => tagValues(variant, name).length > 0);
    const takers = values.map((value) => tagged.filter((variant) => takes(variant, name, value)));
    // It is a tag only if each of its values selects one variant at most.
    if (takers.some((some) => some.length > 1) || new Set(takers.flat()).size < 2) continue;
    // A schema that forgets its type also allows values that are no objects, except in an API.
    if (shape.types !== OBJECT && !pair.context.isApi) return false;
    for (const [index, value] of values.entries()) {
      const target = takers[index]?.[0] ?? variants.find((variant) => takes(variant, name, value));
      if (target)
        pair.edges.push({
          pair: pair.context.pairOfShapes(withTag(shape, name, { const: value }), target, pair.fromBefore),
        });
      else reportLostValue(pair, declarationsOf(shape, name)[0] ?? pair.place, value);
    }
    const untagged = tagged.find((variant) => !propertiesOf(variant).required.has(name)) ?? tagged[0];
    if (untagged && !propertiesOf(shape).required.has(name)) {
      pair.edges.push({ pair: pair.context.pairOfShapes(withTag(shape, name, false), untagged, pair.fromBefore) });
    }
    return true;
  }
  return false;
}

/** The shape's properties, without those that its partner writes alike. */
function changedNames({ context }: Pair, shape: Shape, partner: Shape): string[] {
  const { declared, declaring } = propertiesOf(shape);
  const theirs = propertiesOf(partner).declaring;
  if (declaring.length !== theirs.length) return [...declared];
  const changed = declaring.map((map, index) => context.changedKeys(map, theirs[index] ?? map));
  return [...declared].filter((name) => changed.some((names) => names.has(name)));
}

function takes(shape: Shape, name: string, value: unknown): boolean {
  return accepts(propertySchema(shape, name), value) !== false;
}

/** All the values that a property can have; none where they are not listed. */
function tagValues(shape: Shape, name: string): unknown[] {
  const only = onlyShapeOf(shape, name);
  if (!only) return [];
  return only.values ? [...only.values.values()] : only.types === BOOLEAN ? [true, false] : [];
}

const pieces = () => new Map<string, Shape>();

/** The objects of a shape that have this value for a property; or, for `false`, that lack it. */
function withTag(shape: Shape, name: string, rule: { const: unknown } | false): Shape {
  return memo(shape.derived(pieces), JSON.stringify([name, rule]), () => {
    const { reader, conjuncts, choices, unresolved, unions } = shape;
    const owner = declarationsOf(shape, name)[0]?.parent?.parent ?? conjuncts[0];
    // It stands in no document, and takes its owner's address.
    const tag =
      owner &&
      new Place({ properties: { [name]: rule }, required: rule ? [name] : [] }, owner.file, owner.parent, owner.key);
    return new Shape(reader, {
      conjuncts: [...conjuncts, ...(tag ? [tag] : [])],
      choices,
      unresolved,
      unions,
      types: OBJECT,
    });
  });
}
