import type { Place } from "../document/place.js";
import { canonical, isObject } from "../json.js";
import { annotationChanges, keywordChange } from "../report/annotations.js";
import { quote, subjectOf } from "../report/wording.js";
import { ANNOTATIONS, CONSTRAINTS } from "../schema/keywords.js";
import type { Shape } from "../schema/shape.js";
import { ARRAY, declaredTypes, NUMBER, OBJECT, STRING } from "../schema/types.js";
import { compareArrays } from "./arrays.js";
import { compareConditions } from "./conditions.js";
import { compareDiscriminators } from "./discriminators.js";
import { compareExclusiveness } from "./exclusiveness.js";
import { compareObjects } from "./objects.js";
import type { Pair } from "./pair.js";
import { compareFormats, compareLimits, compareMultiples, comparePatterns } from "./scalars.js";
import { cannotVerify, compareUnresolved } from "./undecided.js";
import { compareValues } from "./values.js";

export function compareShapes(pair: Pair<Shape>): void {
  if (!compareUnresolved(pair, pair.from.unresolved, pair.to.unresolved)) return;
  if (pair.fromBefore && pair.to.unresolved.length === pair.from.unresolved.length) compareDescriptions(pair);
  compareOddities(pair);
  compareDiscriminators(pair);

  // A keyword matters only for the types that both sides have, and that a list of values has not settled.
  const types = compareValues(pair);
  if (types === 0) return;
  compareLimits(pair, types);
  compareFormats(pair, types);
  if (types & NUMBER) compareMultiples(pair, types);
  if (types & STRING) comparePatterns(pair);
  if (types & ARRAY) compareArrays(pair);
  if (types & OBJECT) compareObjects(pair);
  compareConditions(pair, types);
  compareExclusiveness(pair, types);
}

function compareDescriptions({ from, to, notes }: Pair<Shape>): void {
  notes.push(...annotationChanges(from.atoms, to.atoms, ANNOTATIONS, subjectOf));
  const change = keywordChange(from.atoms, to.atoms, "default");
  if (!change) return;
  const { at, before, after } = change;
  const message = () => `the default of ${subjectOf(at)} changed from ${quote(before)} to ${quote(after)}`;
  notes.push({ code: "default-changed", at, message, before, after });
}

/** What the engine does not understand is harmless only while it stays the same. */
function compareOddities(pair: Pair<Shape>): void {
  const [ours, theirs] = [pair.from.fact(odditiesOf), pair.to.fact(odditiesOf)];
  if (ours.size + theirs.size === 0) return;
  const { before, after } = pair.inOrder(ours, theirs);
  const added = [...after].filter(([text]) => !before.has(text));
  const removed = [...before].filter(([text, { key }]) => !after.has(text) && !added.some(([, at]) => at.key === key));
  for (const [, at] of [...added, ...removed]) {
    cannotVerify(pair, at, `has a change in ${quote(at.key)}, whose value the engine cannot interpret`);
  }
}

function odditiesOf(shape: Shape): Map<string, Place> {
  const oddities = new Map<string, Place>();
  for (const atom of shape.atoms) {
    const { value } = atom;
    if (!isObject(value)) {
      if (value !== true && value !== undefined && value !== null) oddities.set(canonical(value), atom);
      continue;
    }
    for (const [keyword, member] of Object.entries(value)) {
      if (member === null || member === undefined) continue;
      const isOdd =
        keyword === "type" ? declaredTypes(member) === undefined : CONSTRAINTS.get(keyword)?.(member) === false;
      const lacksBound = member === true && /^exclusiveM/.test(keyword) && value[`m${keyword.slice(10)}`] === undefined;
      if (isOdd || lacksBound) oddities.set(`${keyword} ${canonical(member)}`, atom.at(keyword));
    }
  }
  return oddities;
}
