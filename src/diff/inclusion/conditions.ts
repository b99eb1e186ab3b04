import type { Place } from "../document/place.js";
import { isDisjoint } from "../schema/disjoint.js";
import type { Shape } from "../schema/shape.js";
import type { Types } from "../schema/types.js";
import { reportConstraint } from "./constraint.js";
import type { Pair } from "./pair.js";

/** Compares `not` and `if`/`then`/`else`. */
export function compareConditions(pair: Pair<Shape>, types: Types): void {
  const { to } = pair;
  const from = pair.from.only(types);
  for (const at of to.each("not")) {
    const excluded = to.reader.read(at);
    const own = from.each("not");
    const wasExcluded = own.some((place) => pair.provesBackwards(excluded, from.reader.read(place)));
    if (wasExcluded || isDisjoint(from, excluded)) continue;
    reportConstraint(pair, { at, counterpart: own[0], demand: 'avoid the values that "not" describes' });
  }
  for (const condition of to.each("if")) {
    const test = to.reader.read(condition);
    if (!isDisjoint(from, test)) compareOutcome(pair, types, condition, "then");
    if (!pair.isOpen(test)) compareOutcome(pair, types, condition, "else");
  }
}

function compareOutcome(pair: Pair<Shape>, types: Types, condition: Place, keyword: "then" | "else"): void {
  const { from, to } = pair;
  const outcomeOf = (test: Place) => (test.parent ?? test).at(keyword);
  const at = outcomeOf(condition);
  const test = to.reader.read(condition);
  const outcome = to.reader.read(at);
  if (!at.exists || pair.isOpen(outcome)) return;

  const own = from.each("if").filter((place) => outcomeOf(place).exists);
  const isUntouched = (place: Place) => pair.context.same(place, condition) && pair.context.same(outcomeOf(place), at);
  if (own.some(isUntouched)) return;

  // Our outcomes that are in force whenever theirs is.
  const isInForce = (place: Place) =>
    keyword === "then"
      ? pair.provesFor(types, test, from.reader.read(place), !pair.fromBefore)
      : pair.provesFor(types, from.reader.read(place), test);
  const outcomes = own.filter(isInForce).map(outcomeOf);
  const schemas = outcomes.map((place) => from.reader.read(place));
  if (pair.carriesOver(schemas, outcome) || schemas.some((schema) => pair.provesFor(types, schema, outcome))) return;

  const hasOtherTest = outcomes.length === 0 && own.length > 0;
  const demand = `meet what "${keyword}" asks${hasOtherTest ? " in some cases" : ""}`;
  reportConstraint(pair, { at, counterpart: outcomes[0], demand, related: [condition] });
}
