import { follow } from "../document/document.js";
import type { Place } from "../document/place.js";
import { memo } from "../memo.js";
import type { Message } from "../report/finding.js";
import { quote } from "../report/wording.js";
import { accepts, shapeAccepts } from "../schema/accepts.js";
import { propertiesOf } from "../schema/properties.js";
import type { Schema } from "../schema/schema.js";
import type { Shape } from "../schema/shape.js";
import { NOT_NULL, OBJECT, SINGLE_TYPES, typeOf } from "../schema/types.js";
import { haveSameName, matchVariants, variantName } from "./matching.js";
import { isOnlyRequiredBy } from "./objects.js";
import type { Pair } from "./pair.js";
import { compareSplitByTag } from "./split-by-tag.js";
import { reportLostTypes, reportLostValue } from "./values.js";

const MAX_NESTED_LISTS = 3;

/**
 * Finds a counterpart in `to` for every variant of `from`. A variant is taken apart by type or by value, because one side may
 * write `[string, integer]` or an enum where the other writes a union.
 */
export function compareVariants(pair: Pair<Schema>): void {
  const { context, fromBefore } = pair;
  const ours = pair.from.nonNullShapes;
  const theirs = pair.to.nonNullShapes;
  const descend = (from: Shape, to: Shape) => pair.edges.push({ pair: context.pairOfShapes(from, to, fromBefore) });
  if (ours.length === 1 && theirs.length === 1 && ours[0] && theirs[0]) {
    descend(ours[0], theirs[0]);
    return;
  }
  const { before, after } = pair.inOrder(ours, theirs);
  const partners = matchVariants(before, after, context);
  const keepsNames = theirs.every((shape) => haveSameName(shape, partners.get(shape) ?? shape) && partners.has(shape));

  for (const shape of ours) {
    const partner = partners.get(shape);
    if (compareSplitByTag(pair, shape, partner)) continue;
    // No other variant can take its values where a discriminator selects this one, or each has types of its own.
    const isSelected = context.isApi && [shape, partner].every((one) => one?.keywords.has("discriminator"));
    if (partner?.types === shape.types && (isSelected || hasOwnTypes(shape, partner, theirs))) {
      descend(shape, partner);
      continue;
    }
    // Generated clients have a class for each named object, so in an API one cannot stand in for another.
    const isClass = context.isApi && shape.named && propertiesOf(shape).declared.size > 0;
    if (isClass && partner && haveSameName(shape, partner)) {
      descend(shape, partner);
      continue;
    }
    // Nor does a variant that has always taken anything hide a change to one that describes its objects.
    const isDescribed = context.isApi && partner && (describesObjects(shape) || describesObjects(partner));
    const covers = isDescribed ? theirs.filter((other) => describesObjects(other) || !partners.has(other)) : theirs;
    const groups = new Map<Shape | undefined, Shape[]>();
    for (const piece of piecesOf(shape)) {
      const target = counterpart(piece, partner, theirs, partners);
      if (!(isClass && !partner && keepsNames) && isCoveredElsewhere(pair, piece, target, covers)) continue;
      memo(groups, target, () => []).push(piece);
    }
    for (const [target, pieces] of groups) {
      const part = rejoin(shape, pieces);
      if (target) descend(part, target);
      else if (isOfAnEnum(part, theirs))
        for (const value of part.values?.values() ?? [])
          reportLostValue(pair, part.choices.at(-1) ?? pair.place, value);
      else if (ours.length > 1 && theirs.length > 0) reportLostVariant(pair, part, ours, partners);
      else reportUnmatched(pair, part, theirs);
    }
  }
}

function hasOwnTypes(shape: Shape, partner: Shape, theirs: Shape[]): boolean {
  return theirs.every((other) => other === partner || !(other.types & shape.types));
}

/** Whether it declares properties, or is a list or map of objects that do. */
function describesObjects(shape: Shape, depth = 0): boolean {
  if (shape.types & OBJECT && propertiesOf(shape).declared.size > 0) return true;
  const members = [...shape.each("items"), ...shape.each("additionalProperties")];
  const shapes = depth < MAX_NESTED_LISTS ? members.flatMap((at) => shape.reader.read(at).nonNullShapes) : [];
  return shapes.some((member) => describesObjects(member, depth + 1));
}

function isOfAnEnum(part: Shape, theirs: Shape[]): boolean {
  return !!part.values?.size && !part.isMistyped && theirs.some(({ values, types }) => values && types & part.types);
}

function piecesOf(shape: Shape): Shape[] {
  const values = [...(shape.values ?? [])].filter(([, value]) => typeOf(value) & shape.types);
  if (values.length > 0) return values.map((entry) => shape.only(NOT_NULL, new Map([entry])));
  return SINGLE_TYPES.filter((type) => type & shape.types).map((type) => shape.only(type));
}

function rejoin(shape: Shape, pieces: Shape[]): Shape {
  const types = pieces.reduce((all, piece) => all | piece.declaredTypes, 0);
  if (pieces[0]?.values === shape.values) return shape.only(types);
  return shape.only(types, new Map(pieces.flatMap(({ values }) => [...(values ?? [])])));
}

/** The shape that a piece's differences are reported against. */
function counterpart(piece: Shape, partner: Shape | undefined, theirs: Shape[], partners: Map<Shape, Shape>) {
  if (partner && partner.declaredTypes & piece.types) return partner;
  // A shape with several types can be the counterpart of one variant for each.
  const isFree = (shape: Shape) => {
    const taker = partners.get(shape);
    return taker ? !(taker.types & piece.types) : partner !== undefined;
  };
  return theirs.find((shape) => shape.types & piece.types && isFree(shape)) ?? partner;
}

/** Whether a piece that does not fit its counterpart is accepted by another variant. */
function isCoveredElsewhere(pair: Pair<Schema>, piece: Shape, target: Shape | undefined, theirs: Shape[]): boolean {
  const { context, fromBefore } = pair;
  const [value] = piece.values?.size === 1 ? piece.values.values() : [];
  if (value !== undefined && target && shapeAccepts(target, value)) return false;
  const mayTake = (shape: Shape) => shape.types & piece.types && (value === undefined || shapeAccepts(shape, value));
  const isOther = (shape: Shape) => shape !== target && mayTake(shape) && !needsMore(pair, shape, piece);
  const pairWith = (shape: Shape) => context.pairOfShapes(piece, shape, fromBefore);
  if (!theirs.some(isOther) || (target && context.fits(pairWith(target), context.isApi))) return false;
  return theirs.some(
    (shape) => isOther(shape) && pair.relyOn(pairWith(shape), context.isApi && declaresAll(shape, piece)),
  );
}

/** A quick way to see that a piece's objects cannot all fit a shape. */
function needsMore(pair: Pair, shape: Shape, piece: Shape): boolean {
  if (piece.types !== OBJECT || piece.values) return false;
  for (const name of propertiesOf(shape).required) if (isOnlyRequiredBy(pair, shape, piece, name)) return true;
  return false;
}

function declaresAll(shape: Shape, piece: Shape): boolean {
  const offered = propertiesOf(shape).declared;
  const needed = propertiesOf(piece).declared;
  return piece.types === OBJECT && needed.size > 0 && [...needed].every((name) => offered.has(name));
}

function reportLostVariant(pair: Pair, part: Shape, ours: Shape[], partners: Map<Shape, Shape>): void {
  const isKept = (choice: Place) => ours.some((shape) => partners.has(shape) && shape.choices.includes(choice));
  const at = part.choices.find((choice) => !isKept(choice)) ?? part.choices.at(-1) ?? pair.place;
  const message: Message = (nameOf) => {
    // A variant that holds a union of its own is one change, not one for each of those.
    const label = at !== part.choices.at(-1) && (at.fields.title ?? (at.fields.$ref && follow(at).end.key));
    const name = label ? `the variant ${quote(label)}` : variantName(part);
    return `${nameOf(at)} ${pair.fromBefore ? "lost" : "gained"} ${name}`;
  };
  pair.mismatches.push({
    code: pair.rule("variant-removed"),
    at,
    identity: `${at.id}`,
    message,
    hint: { shape: part },
  });
}

/** A plain schema, or a part of one, that no variant resembles. */
function reportUnmatched(pair: Pair<Schema>, part: Shape, theirs: Shape[]): void {
  const at = pair.place;
  const offered = pair.to.types & NOT_NULL;
  const gainsNull = theirs.length === 0 && accepts(pair.to, null) && !accepts(pair.from, null);
  if (part.types & ~offered)
    reportLostTypes(pair, at, part.types, gainsNull ? typeOf(null) : offered, part.types & ~offered);
  if (!(part.types & offered)) return;
  const message: Message = (nameOf) =>
    `${nameOf(at)} ${pair.fromBefore ? "must now" : "no longer has to"} match one of several variants`;
  pair.mismatches.push({
    code: pair.rule("constraint-tightened"),
    at,
    message,
    dependsOn: pair.to.parts,
    hint: { shape: part },
  });
}
