import type { Place } from "../document/place.js";
import { memo } from "../memo.js";
import { quote, subjectOf } from "../report/wording.js";
import { rivalsOf } from "../schema/accepts.js";
import { isDisjoint } from "../schema/disjoint.js";
import type { Shape } from "../schema/shape.js";
import type { Types } from "../schema/types.js";
import { reportConstraint } from "./constraint.js";
import type { Judge, Pair } from "./pair.js";
import { partnersOf, variantLabel } from "./partners.js";
import { sharingTag } from "./tags.js";

/** How the variants of a `oneOf` in `to` relate to those of one in `from`. */
interface Kinship {
  /** The variant of `from` that each one continues. */
  partners: Map<Place, Place>;
  /** Those that are new, or not written as their partner is. */
  changed: Set<Place>;
}

const kinships = new WeakMap<Place, Map<Place, Kinship>>();

/** A `oneOf` refuses a value that matches twice, so a value must also stay clear of the other variants. */
export function compareExclusiveness(pair: Pair<Shape>, types: Types): void {
  const { to, judge } = pair;
  const from = pair.from.only(types);
  for (const pick of to.picks) {
    const union = pick.parent;
    // With a discriminator, its property alone selects the variant.
    if (union?.key !== "oneOf" || (judge.isApi && to.each("discriminator").length > 0)) continue;
    const own = counterpartOf(pair, pick);
    const kinship = own?.parent?.key === "oneOf" ? kinshipOf(pair, own.parent, union) : undefined;
    // A variant that is written as before was already avoided, unless the values come from that very variant.
    const heir = own && kinship?.partners.get(own);
    const suspects =
      sharingTag(from, union, to) ?? (kinship ? [...kinship.changed, ...(heir ? [heir] : [])] : union.members());
    for (const rival of new Set(suspects)) {
      if (rival === pick || (kinship && rival !== heir && !kinship.changed.has(rival))) continue;
      const schema = to.reader.read(rival);
      if (isDisjoint(from, schema, judge.isApi)) continue;
      const partner = kinship?.partners.get(rival);
      const wasAvoided = (place: Place) => pair.provesBackwards(schema, from.reader.read(place), judge.isApi);
      if (partner && partner !== own && wasAvoided(partner)) continue;
      if (![...rivalsOf(from), ...from.each("not")].some(wasAvoided)) reportOverlap(pair, from, rival, own, partner);
    }
  }
}

/** The pick of `from` at the same depth of nested unions. */
function counterpartOf({ from, to }: Pair<Shape>, pick: Place): Place | undefined {
  return from.picks[to.picks.indexOf(pick)] ?? from.picks.at(-1);
}

function kinshipOf(pair: Pair<Shape>, ours: Place, theirs: Place): Kinship {
  const known = memo(kinships, ours, () => new Map<Place, Kinship>());
  return memo(known, theirs, () => {
    const lead = (side: Shape, union: Place) =>
      new Map(
        union.members().flatMap((variant) =>
          side.reader
            .read(variant)
            .solidShapes.slice(0, 1)
            .map((shape) => [shape, variant] as const),
        ),
      );
    const [ourLeads, theirLeads] = [lead(pair.from, ours), lead(pair.to, theirs)];
    const { before, after } = pair.inOrder([...ourLeads.keys()], [...theirLeads.keys()]);
    const variants = new Map([...ourLeads, ...theirLeads]);
    const partners = new Map<Place, Place>();
    for (const [first, second] of partnersOf(before, after, pair.judge)) {
      const [one, other] = [variants.get(first), variants.get(second)];
      if (one && other) partners.set(one, other);
    }
    return {
      partners,
      changed: new Set(theirs.members().filter((variant) => !isKept(pair.judge, variant, partners.get(variant)))),
    };
  });
}

function isKept(judge: Judge, variant: Place, partner: Place | undefined): boolean {
  return partner !== undefined && judge.same(variant, partner);
}

function reportOverlap(
  pair: Pair<Shape>,
  from: Shape,
  rival: Place,
  own: Place | undefined,
  partner: Place | undefined,
) {
  const { to, judge, fromBefore } = pair;
  const union = rival.parent ?? rival;
  const probe = { breaks: rival };
  if (own?.parent?.key === "anyOf") {
    reportConstraint(pair, { at: union, counterpart: own.parent, demand: "match only one of its variants", probe });
    return;
  }
  // An API whose variants already overlap uses oneOf as anyOf, so another overlap is unlikely to be enforced.
  const isLoose = judge.isApi && rivalsOf(from).some((place) => !isDisjoint(from, from.reader.read(place), true));
  if (partner) {
    const at = pair.placeOf(own?.parent, union);
    const message = () =>
      `the variants of ${subjectOf(at)} overlap, and a change to one may alter which values match twice`;
    pair.escapes.push({ code: "unverified-change", at, message, probe });
    return;
  }
  const message = () => {
    const [shape] = to.reader.read(rival).solidShapes;
    const label = shape && variantLabel(shape);
    const name = label === undefined ? "a variant" : `the variant ${quote(label)}`;
    return fromBefore
      ? `${subjectOf(rival)} gained ${name}, with which a valid value can match the oneOf twice`
      : `${subjectOf(rival)} lost ${name}, so values that matched the oneOf twice become valid`;
  };
  const severity = fromBefore && !isLoose ? "breaking" : "warning";
  pair.escapes.push({ code: pair.rule("variant-added"), at: rival, identity: `${rival.id}`, message, severity, probe });
}
