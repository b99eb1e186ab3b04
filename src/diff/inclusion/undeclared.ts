import type { Place } from "../document/place.js";
import { memo } from "../memo.js";
import type { Message } from "../report/finding.js";
import { quote } from "../report/wording.js";
import { propertiesOf, type Remainder, remainderSchema } from "../schema/properties.js";
import type { Schema } from "../schema/schema.js";
import type { Shape } from "../schema/shape.js";
import { reportConstraint } from "./constraint.js";
import type { Pair } from "./pair.js";

/** Compares the rules for properties that neither side declares by name. */
export function compareUndeclared(pair: Pair<Shape>): void {
  const { patterns, remainders } = propertiesOf(pair.to);
  for (const [pattern, places] of patterns) comparePattern(pair, pattern, places);
  const alike = new Map<string, Remainder[]>();
  for (const remainder of remainders)
    memo(alike, JSON.stringify(remainder.patterns.toSorted()), () => []).push(remainder);
  for (const group of alike.values()) compareRemainder(pair, group);
}

function comparePattern(pair: Pair<Shape>, pattern: string, places: Place[]): void {
  const { from, to } = pair;
  const { patterns } = from.reader;
  const theirs = to.reader.read(...places);
  const step = { other: true, pattern } as const;
  const own = [...propertiesOf(from).patterns];
  const same = propertiesOf(from).patterns.get(pattern);
  if (same) {
    pair.descend(from.reader.read(...same), theirs, step);
    return;
  }
  const fits = ([, rules]: [string, Place[]]) => pair.proves(from.reader.read(...rules), theirs);
  if (own.some((entry) => patterns.isInside(pattern, entry[0]) && fits(entry))) return;
  const overlapping = own.filter(([other]) => !patterns.areApart(pattern, other));
  if (!places[0] || (overlapping.every(fits) && pair.proves(remainderSchema(from), theirs))) return;
  const demand = `follow a rule for properties that match ${quote(pattern)}`;
  reportConstraint(pair, { at: places[0], demand, hint: { member: step } });
}

/** The remainders of a group leave out the same patterns, so they apply to the same names. */
function compareRemainder(pair: Pair<Shape>, group: Remainder[]): void {
  const { from, to } = pair;
  const [first] = group;
  if (!first) return;
  const theirs = to.reader.read(...group.map(({ at }) => at));
  const isLeftOut = (pattern: string) => first.patterns.some((other) => from.reader.patterns.isInside(pattern, other));
  const { patterns, remainders } = propertiesOf(from);
  const everywhere = remainders.filter((own) => own.patterns.every(isLeftOut)).map(({ at }) => at);
  for (const [pattern, rules] of patterns) {
    // The remainders alone are often enough, and easier to prove than all the rules at once.
    const suffice = (places: Place[]) => pair.proves(from.reader.read(...places), theirs);
    if (isLeftOut(pattern) || suffice(everywhere) || suffice([...rules, ...everywhere])) continue;
    reportRestriction(pair, first.at, theirs, pattern);
  }
  const ours = remainderSchema(from);
  if (ours.isImpossible || !pair.context.pairOf(ours, theirs, pair.fromBefore)) return;
  if (!theirs.isImpossible && !pair.isOpen(ours)) pair.descend(ours, theirs, { other: true });
  else if (!pair.isOpen(theirs)) reportRestriction(pair, first.at, theirs);
}

function reportRestriction(pair: Pair<Shape>, keyword: Place, rule: Schema, pattern?: string): void {
  const counterpart = pair.from.each(keyword.key)[0];
  const at = pair.placeOf(counterpart, keyword);
  const message: Message = (nameOf) => {
    const which = pattern === undefined ? "undeclared properties" : `properties that match ${quote(pattern)}`;
    const verb = `${pair.fromBefore ? "now" : "no longer"} ${rule.isImpossible ? "refuses" : "constrains"}`;
    return `${nameOf(at.parent ?? at)} ${verb} ${which}`;
  };
  const code = pair.rule(
    keyword.key === "additionalProperties" ? "additional-properties-restricted" : "constraint-tightened",
  );
  const values = pair.inOrder(counterpart?.value, keyword.value);
  pair.mismatches.push({
    code,
    at,
    message,
    ...values,
    detail: pattern,
    dependsOn: rule.parts,
    hint: { member: { other: true, pattern } },
  });
}
