import type { Place } from "../document/place.js";
import { isDisjoint } from "../schema/disjoint.js";
import type { Shape } from "../schema/shape.js";
import type { Types } from "../schema/types.js";
import { reportConstraint } from "./constraint.js";
import type { Pair } from "./pair.js";
import { cannotVerify } from "./undecided.js";

/** Compares `not` and `if`/`then`/`else`. */
export function compareConditions(pair: Pair<Shape>, types: Types): void {
  const { to } = pair;
  const from = pair.from.only(types);
  for (const at of to.each("not")) {
    const [excluded, own] = [to.reader.read(at), from.each("not")];
    const wasExcluded = own.some((place) => pair.provesBackwards(excluded, from.reader.read(place)));
    if (wasExcluded || isDisjoint(from, excluded)) continue;
    reportConstraint(pair, { at, counterpart: own[0], demand: 'avoid the values that "not" describes' });
  }
  for (const condition of to.each("if")) {
    const test = to.reader.read(condition);
    if (!isDisjoint(from, test)) compareOutcome(pair, condition, "then");
    if (!pair.isOpen(test)) compareOutcome(pair, condition, "else");
  }
}

function compareOutcome(pair: Pair<Shape>, condition: Place, keyword: "then" | "else"): void {
  const { from, to } = pair;
  const outcomeOf = (test: Place) => (test.parent ?? test).at(keyword);
  const at = outcomeOf(condition);
  const [test, outcome] = [to.reader.read(condition), to.reader.read(at)];
  if (!at.exists || pair.isOpen(outcome)) return;

  // Our outcomes that are in force whenever theirs is.
  const own = from.each("if").filter((place) => outcomeOf(place).exists);
  const inForce = own.filter((place) =>
    keyword === "then"
      ? pair.provesBackwards(test, from.reader.read(place))
      : pair.proves(from.reader.read(place), test),
  );
  const outcomes = inForce.map(outcomeOf);
  if (outcomes.some((place) => pair.proves(from.reader.read(place), outcome))) return;

  const isRewritten =
    inForce.length === 0 && own.length >= to.each("if").filter((place) => outcomeOf(place).exists).length;
  if (isRewritten) cannotVerify(pair, pair.placeOf(own[0], condition), 'has another "if" condition');
  else reportConstraint(pair, { at, counterpart: outcomes[0], demand: `meet what "${keyword}" asks` });
}
