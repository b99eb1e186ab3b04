import type { Shape } from "../schema/shape.js";
import {
  type Claim,
  type Guard,
  type Unevaluated,
  unevaluatedItems,
  unevaluatedProperties,
} from "../schema/unevaluated.js";
import { reportConstraint } from "./constraint.js";
import type { Pair } from "./pair.js";
import { cannotVerify } from "./undecided.js";

export const compareUnevaluatedProperties = (pair: Pair<Shape>) => compareUnevaluated(pair, unevaluatedProperties);
export const compareUnevaluatedItems = (pair: Pair<Shape>) => compareUnevaluated(pair, unevaluatedItems);

/**
 * Compares the `unevaluated*` rules whose reach depends on the value; fixed ones are compared with the other rules for
 * members. Such a rule holds if `from` has one as strict, and all that `from` exempts is exempt in `to` as well.
 */
function compareUnevaluated(pair: Pair<Shape>, rulesOf: (shape: Shape) => Unevaluated[]): void {
  const { from, to } = pair;
  for (const { at, claims, isFixed } of to.derived(rulesOf)) {
    const theirs = to.reader.read(at);
    if (isFixed || pair.isOpen(theirs)) continue;
    const asStrict = from.derived(rulesOf).filter((own) => pair.proves(from.reader.read(own.at), theirs));
    const isExempt = (own: Claim) => claims.some((claim) => covers(pair, claim, own));
    if (asStrict.some((own) => own.claims.every(isExempt))) continue;
    const counterpart = from.each(at.key)[0];
    if (asStrict.length === 0) reportConstraint(pair, { at, counterpart, demand: `keep to ${at.key}` });
    else cannotVerify(pair, pair.placeOf(counterpart, at), `changed under conditions on which ${at.key} depends`);
  }
}

function covers(pair: Pair<Shape>, theirs: Claim, ours: Claim): boolean {
  pair.from.reader.budget.spend();
  if (theirs.kind !== "all") {
    if (theirs.kind !== ours.kind || theirs.place.key !== ours.place.key) return false;
    if (theirs.kind === "contains" && !follows(pair, { ...ours, kind: "matches" }, { ...theirs, kind: "matches" }))
      return false;
  }
  return theirs.guards.every((guard) => ours.guards.some((own) => follows(pair, own, guard)));
}

/** Whether a value that meets a guard of `from` meets a guard of `to`. */
function follows(pair: Pair<Shape>, ours: Guard, theirs: Guard): boolean {
  if (ours.kind !== theirs.kind) return false;
  if (ours.kind === "has") return ours.place.key === theirs.place.key;
  const own = pair.from.reader.read(ours.place);
  const other = pair.to.reader.read(theirs.place);
  return ours.kind === "matches" ? pair.proves(own, other) : pair.provesBackwards(other, own);
}
