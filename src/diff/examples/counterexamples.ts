import type { Place } from "../document/place.js";
import type { ExampleSource } from "../inclusion/comparer.js";
import { isOfShapes } from "../inclusion/graph.js";
import type { Edge, ExampleHint, Pair } from "../inclusion/pair.js";
import { isObject } from "../json.js";
import { accepts, isRefusedBy, shapeAccepts } from "../schema/accepts.js";
import { propertiesOf, propertySchema } from "../schema/properties.js";
import { Shape } from "../schema/shape.js";
import { OBJECT } from "../schema/types.js";
import { intersect } from "./member-values.js";
import { containing, memberSchemas, simplest, valuesOf } from "./sampler.js";
import { filter, first } from "./sequences.js";

/** How many values are tried at each level on the way from the change to the root. */
const TRIES = 8;

/** Whole values of the root's `from` that hold a value which this very change makes invalid. */
export function counterexamplesFor({ root, pair, mismatch }: ExampleSource): Iterable<unknown> {
  let values: Iterable<unknown> = mismatch.hint ? hinted(pair, mismatch.hint) : [];
  for (const { parent, edge } of pathUp(root, pair)) values = wrap(parent, edge, first(values, TRIES));
  return values;
}

function* wrap(parent: Pair, { step }: Edge, members: Iterable<unknown>): Generator<unknown> {
  for (const member of members) {
    if (!step || !isOfShapes(parent)) yield member;
    else
      yield* first(
        filter(containing(parent.from, step, member, parent.to), (value) => shapeAccepts(parent.from, value)),
        2,
      );
  }
}

/** The shortest way from a pair back to the root. */
function pathUp(root: Pair, target: Pair): { parent: Pair; edge: Edge }[] {
  const reached = new Map<Pair, { parent: Pair; edge: Edge } | undefined>([[root, undefined]]);
  for (const parent of reached.keys()) {
    if (parent === target) break;
    for (const edge of parent.edges) if (!reached.has(edge.pair)) reached.set(edge.pair, { parent, edge });
  }
  const path = [];
  for (let link = reached.get(target); link; link = reached.get(link.parent)) path.push(link);
  return path;
}

function* hinted(pair: Pair, hint: ExampleHint): Generator<unknown> {
  const shapesOf = (side: Pair["from"]) => (side instanceof Shape ? [side] : (side.shapes ?? []));
  const ours = shapesOf(pair.from);
  const theirs = shapesOf(pair.to);
  const isRefused = (value: unknown) => theirs.every((shape) => shapeAccepts(shape, value) === false);
  if ("value" in hint) yield hint.value;
  else if ("shape" in hint) yield* filter(valuesOf([hint.shape], theirs), isRefused);
  else if ("types" in hint) for (const shape of ours) yield* filter(valuesOf([shape.only(hint.types)]), isRefused);
  else if (isOfShapes(pair)) yield* filter(hintedShapes(pair, hint), (value) => shapeAccepts(pair.from, value));
}

function* hintedShapes(
  { from, to }: Pair<Shape>,
  hint: Exclude<ExampleHint, { value: unknown } | { shape: Shape } | { types: number }>,
) {
  if ("without" in hint) {
    const objects = hint.having === undefined ? valuesOf([from.only(OBJECT)]) : having(from, hint.having);
    yield* filter(objects, (value) => isObject(value) && !Object.hasOwn(value, hint.without));
  } else if ("member" in hint) {
    const [ours, theirs] = memberSchemas(hint.member, from, to);
    for (const member of filter(valuesOf(ours?.shapes, theirs?.shapes), (value) => accepts(theirs, value) === false)) {
      yield* containing(from, hint.member, member, to);
    }
  } else {
    yield* filter(breaking(from, to, hint.breaks), (value) => isRefusedBy(hint.breaks, to, value));
  }
}

function* having(shape: Shape, property: string): Generator<unknown> {
  const member = simplest(propertySchema(shape, property));
  if (member !== undefined) yield* containing(shape, { property }, member);
}

/** Values of `from` that are likely to break one keyword of `to`. */
function* breaking(from: Shape, to: Shape, keyword: Place): Generator<unknown> {
  const shapesAt = (place: Place | undefined) => (place && to.reader.read(place).shapes) || [];
  const condition = keyword.parent?.at("if");
  if (keyword.key === "not" || keyword.parent?.key === "oneOf") {
    for (const excluded of shapesAt(keyword)) yield* valuesOf([intersect(from, excluded)]);
  } else if (keyword.key === "then") {
    for (const met of shapesAt(condition)) yield* valuesOf([intersect(from, met)], shapesAt(keyword));
  } else if (keyword.key === "else") {
    yield* valuesOf([from], [...shapesAt(condition), ...shapesAt(keyword)]);
  } else if (propertiesOf(to).dependentSchemas.includes(keyword)) {
    const [trigger] = first(having(from, keyword.key), 1);
    for (const value of valuesOf([from.only(OBJECT)], shapesAt(keyword)))
      yield { ...Object(trigger), ...Object(value) };
  } else {
    yield* valuesOf([from], [to]);
  }
}
