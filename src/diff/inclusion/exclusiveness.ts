import type { Place } from "../document/place.js";
import { memo } from "../memo.js";
import type { Message } from "../report/finding.js";
import { otherVariantsOf } from "../schema/accepts.js";
import { isDisjoint } from "../schema/disjoint.js";
import { propertiesOf } from "../schema/properties.js";
import type { Shape } from "../schema/shape.js";
import { OBJECT, type Types } from "../schema/types.js";
import { reportConstraint } from "./constraint.js";
import { matchVariants, variantName } from "./matching.js";
import type { Pair, PairContext } from "./pair.js";
import { sharingTag, tagsOf } from "./tags.js";

/** How the variants of a `oneOf` in `to` relate to those of one in `from`. */
interface VariantMatching {
  /** The variant of `from` that each one continues. */
  partners: Map<Place, Place>;
  /** Those that are new, or not written as their partner is. */
  changed: Set<Place>;
}

const matchings = new WeakMap<Place, Map<Place, VariantMatching>>();

/** A `oneOf` refuses a value that matches twice, so a value must also stay clear of the other variants. */
export function compareExclusiveness(pair: Pair<Shape>, types: Types): void {
  const { to, context } = pair;
  const from = pair.from.only(types);
  for (const choice of to.choices) {
    const union = choice.parent;
    // With a discriminator, its property alone selects the variant.
    if (union?.key !== "oneOf" || (context.isApi && to.each("discriminator").length > 0)) continue;
    const own = counterpartOf(pair, choice);
    const matching = own?.parent?.key === "oneOf" ? matchingOf(pair, own.parent, union) : undefined;
    // A variant that is written as before was already avoided, unless the values come from that very variant.
    const successor = own && matching?.partners.get(own);
    const candidates =
      sharingTag(from, union, to) ??
      (matching ? [...matching.changed, ...(successor ? [successor] : [])] : union.members());
    for (const sibling of new Set(candidates)) {
      if (sibling === choice || (matching && sibling !== successor && !matching.changed.has(sibling))) continue;
      const schema = to.reader.read(sibling);
      const partner = matching?.partners.get(sibling);
      if (isDisjoint(from, schema, context.isApi)) {
        if (context.isApi && pair.fromBefore && !partner) warnOfUndeclaredOverlap(pair, from, sibling);
        continue;
      }
      const wasAvoided = (place: Place) => pair.provesBackwards(schema, from.reader.read(place), context.isApi);
      if (partner && partner !== own && wasAvoided(partner)) continue;
      if (![...otherVariantsOf(from), ...from.each("not")].some(wasAvoided))
        reportOverlap(pair, from, sibling, own, partner);
    }
  }
}

/**
 * A new variant that only its required names tell from an open object also matches the senders that already use those
 * names. That is unlikely only where it requires a constant.
 */
function warnOfUndeclaredOverlap(pair: Pair<Shape>, from: Shape, added: Place): void {
  const schema = pair.to.reader.read(added);
  const isTagged = (shape: Shape) =>
    [...shape.derived(tagsOf).keys()].some((name) => propertiesOf(shape).required.has(name));
  if (!(from.types & OBJECT) || schema.nonNullShapes.every(isTagged) || isDisjoint(from.only(OBJECT), schema)) return;
  const message: Message = (nameOf) =>
    `${nameOf(added)} gained ${variantName(schema.nonNullShapes[0])}, which no tag tells from the others: ` +
    "a value that already has its properties now matches the oneOf twice";
  const identity = `${added.id}`;
  pair.notes.push({
    code: "variant-added",
    at: added,
    identity,
    message,
    effect: "narrows",
    circumstance: "mayOverlap",
  });
}

/** The choice of `from` at the same depth of nested unions. */
function counterpartOf({ from, to }: Pair<Shape>, choice: Place): Place | undefined {
  return from.choices[to.choices.indexOf(choice)] ?? from.choices.at(-1);
}

function matchingOf(pair: Pair<Shape>, ours: Place, theirs: Place): VariantMatching {
  const known = memo(matchings, ours, () => new Map<Place, VariantMatching>());
  return memo(known, theirs, () => {
    const byFirstShape = (side: Shape, union: Place) =>
      new Map(
        union.members().flatMap((variant) =>
          side.reader
            .read(variant)
            .nonNullShapes.slice(0, 1)
            .map((shape) => [shape, variant] as const),
        ),
      );
    const ourVariants = byFirstShape(pair.from, ours);
    const theirVariants = byFirstShape(pair.to, theirs);
    const { before, after } = pair.inOrder([...ourVariants.keys()], [...theirVariants.keys()]);
    const variants = new Map([...ourVariants, ...theirVariants]);
    const partners = new Map<Place, Place>();
    for (const [first, second] of matchVariants(before, after, pair.context)) {
      const one = variants.get(first);
      const other = variants.get(second);
      if (one && other) partners.set(one, other);
    }
    return {
      partners,
      changed: new Set(theirs.members().filter((variant) => !isKept(pair.context, variant, partners.get(variant)))),
    };
  });
}

function isKept(context: PairContext, variant: Place, partner: Place | undefined): boolean {
  return partner !== undefined && context.same(variant, partner);
}

function reportOverlap(
  pair: Pair<Shape>,
  from: Shape,
  sibling: Place,
  own: Place | undefined,
  partner: Place | undefined,
) {
  const { to, context, fromBefore } = pair;
  const union = sibling.parent ?? sibling;
  const hint = { breaks: sibling };
  if (own?.parent?.key === "anyOf") {
    reportConstraint(pair, { at: union, counterpart: own.parent, demand: "match only one of its variants", hint });
    return;
  }
  // An API whose variants already overlap uses oneOf as anyOf, so another overlap is unlikely to be enforced.
  const overlappedBefore =
    context.isApi && otherVariantsOf(from).some((place) => !isDisjoint(from, from.reader.read(place), true));
  if (partner) {
    const at = pair.placeOf(own?.parent, union);
    const message: Message = (nameOf) =>
      `the variants of ${nameOf(at)} overlap, and a change to one may alter which values match twice`;
    pair.mismatches.push({ code: "unverified-change", at, message, hint });
    return;
  }
  const message: Message = (nameOf) => {
    const name = variantName(to.reader.read(sibling).nonNullShapes[0]);
    return fromBefore
      ? `${nameOf(sibling)} gained ${name}, with which a valid value can match the oneOf twice`
      : `${nameOf(sibling)} lost ${name}, so values that matched the oneOf twice become valid`;
  };
  const circumstance = overlappedBefore ? "mayOverlap" : "overlaps";
  pair.mismatches.push({
    code: pair.rule("variant-added"),
    at: sibling,
    identity: `${sibling.id}`,
    message,
    circumstance,
    hint,
  });
}
