// In a large API most pairs of shapes differ only in what their references reach. These find the two commonest cases.
import type { Place } from "../document/place.js";
import { CONSTRAINTS } from "../schema/keywords.js";
import { isNamed, type Shape } from "../schema/shape.js";
import type { Pair, PairContext } from "./pair.js";

const COMBINERS = new Set(["oneOf", "anyOf", "allOf"]);
const WRAPPERS = new Set([...COMBINERS, "$ref", "nullable"]);
const DEPEND_ON_OTHER_VARIANTS = ["discriminator", "unevaluatedProperties", "unevaluatedItems"];

/** Whether only the other variants of its unions changed. */
export function isUntouchedVariant(pair: Pair<Shape>): boolean {
  const { from, to, context } = pair;
  if (from.choices.length === 0 || from.conjuncts.length !== to.conjuncts.length || !isPlain(pair)) return false;
  return from.conjuncts.every((own, index) => {
    const other = to.conjuncts[index];
    return (
      other &&
      (own.fields.oneOf || own.fields.anyOf ? differOnlyInParts(context, own, other) : context.same(own, other))
    );
  });
}

/**
 * Where both shapes wrap one component in the same way and add nothing to it, the question is passed on to that
 * component. It is then compared once, however many uses it has. Tells whether that was so.
 */
export function passOnToComponent(pair: Pair<Shape>): boolean {
  const { from, to, context } = pair;
  const depth = from.conjuncts.findIndex(isNamed);
  if (depth < 1 || from.conjuncts[depth]?.key !== to.conjuncts[depth]?.key || !isPlain(pair)) return false;
  for (let index = 0; index < depth; index++) {
    const own = from.conjuncts[index];
    const other = to.conjuncts[index];
    if (!own || !other || !onlyWraps(own) || !differOnlyInParts(context, own, other)) return false;
  }
  const ours = componentOf(from, depth);
  const theirs = ours && componentOf(to, depth);
  if (ours && theirs) pair.edges.push({ pair: context.pairOfShapes(ours, theirs, pair.fromBefore) });
  return theirs !== undefined;
}

function isPlain({ from, to }: Pair<Shape>): boolean {
  if (from.values !== from.whole.values || from.declaredTypes !== to.declaredTypes) return false;
  if (from.unions.length + to.unions.length > 0) return false;
  return !DEPEND_ON_OTHER_VARIANTS.some((keyword) => from.keywords.has(keyword) || to.keywords.has(keyword));
}

function onlyWraps({ fields }: Place): boolean {
  for (const keyword in fields)
    if (keyword === "default" || (CONSTRAINTS.has(keyword) && !WRAPPERS.has(keyword))) return false;
  return true;
}

function differOnlyInParts(context: PairContext, own: Place, other: Place): boolean {
  if (typeof own.value !== "object" || typeof other.value !== "object") return own.value === other.value;
  for (const key of context.changedKeys(own, other)) {
    if (!COMBINERS.has(key) || !Array.isArray(own.fields[key]) || !Array.isArray(other.fields[key])) return false;
  }
  return true;
}

/** The one shape of the component at this depth, if it makes up all the rest of a shape. */
function componentOf(shape: Shape, depth: number): Shape | undefined {
  const component = shape.conjuncts[depth];
  const shapes = component ? shape.reader.read(component).nonNullShapes : [];
  const only = shapes.length === 1 ? shapes[0] : undefined;
  const isAll =
    only?.conjuncts.length === shape.conjuncts.length - depth && only.unresolved.length === shape.unresolved.length;
  return isAll && only.declaredTypes === shape.declaredTypes && only.choices.length === 0 ? only : undefined;
}
