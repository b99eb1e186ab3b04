import type { Place } from "../document/place.js";
import type { Message } from "../report/finding.js";
import { quote, quoteOrNone } from "../report/wording.js";
import type { Circumstance } from "../rules/rule.js";
import { formatsOf, isFormatInside, isStandardFormat, numberHasFormat, typesOfFormat } from "../schema/formats.js";
import { ENDS, type End, isMultiple, reachOf, VALUE } from "../schema/limits.js";
import type { Shape } from "../schema/shape.js";
import { FRACTION, INTEGER, STRING, type Types } from "../schema/types.js";
import { reportConstraint } from "./constraint.js";
import type { Pair } from "./pair.js";

export function compareMultiples(pair: Pair<Shape>, types: Types): void {
  const ours = pair.from.each("multipleOf");
  const steps = [...ours.map(({ value }) => Number(value)), ...(types & FRACTION ? [] : [1])];
  for (const at of pair.to.each("multipleOf")) {
    const divisor = Number(at.value);
    if (steps.some((step) => step === divisor || isMultiple(step, divisor))) continue;
    reportConstraint(pair, { at, counterpart: ours[0], demand: `be a multiple of ${divisor}` });
  }
}

export function comparePatterns(pair: Pair<Shape>): void {
  const { patterns } = pair.from.reader;
  const ours = pair.from.each("pattern");
  const theirs = pair.to.each("pattern");
  const lacks = (places: readonly Place[]) => (at: Place) => !places.some(({ value }) => value === at.value);
  const replaced = ours.find(lacks(theirs));
  for (const keyword of theirs.filter(lacks(ours))) {
    const pattern = String(keyword.value);
    if (["", ...ours.map(({ value }) => String(value))].some((own) => patterns.isInside(own, pattern))) continue;
    if (replaced) reportReplacement(pair, "pattern-changed", replaced, keyword);
    else reportConstraint(pair, { at: keyword, demand: `match the pattern ${quote(pattern)}` });
  }
}

export function compareFormats(pair: Pair<Shape>, types: Types): void {
  const ours = formatsOf(pair.from);
  const theirs = formatsOf(pair.to);
  for (const [format, keyword] of theirs) {
    if (!(typesOfFormat(format) & types) || [...ours.keys()].some((own) => isFormatInside(own, format))) continue;
    const isInRange = (end: End) => numberHasFormat(reachOf(pair.from, VALUE, end).value, format);
    if (types === INTEGER && ENDS.every(isInRange)) continue;
    const replaced = [...ours].find(([own]) => !theirs.has(own))?.[1];
    reportReplacement(
      pair,
      "format-changed",
      replaced,
      keyword,
      replaced ? undefined : circumstanceOfNewFormat(format, types),
    );
  }
}

/** How little it means that a value with no format gains this one. */
function circumstanceOfNewFormat(format: string, types: Types): Circumstance | undefined {
  if (format === "binary" || format.startsWith("contentMediaType")) return "describesOnly";
  const isAssumed = format === "int64" ? types === INTEGER : /^(float|double)$/.test(format) && !(types & STRING);
  return isAssumed || !isStandardFormat(format) ? "rarelyChecked" : undefined;
}

function reportReplacement(
  pair: Pair,
  code: "pattern-changed" | "format-changed",
  ours: Place | undefined,
  theirs: Place,
  circumstance?: Circumstance,
) {
  const at = pair.placeOf(ours, theirs);
  const { before, after } = pair.inOrder(ours?.value, theirs.value);
  const message: Message = (nameOf) =>
    `the ${at.key} of ${nameOf(at)} changed from ${quoteOrNone(before)} to ${quoteOrNone(after)}`;
  // Validators need not check formats, so no value is certain to be refused for one.
  const hint = code === "pattern-changed" ? { breaks: theirs } : undefined;
  pair.mismatches.push({ code, at, message, before, after, circumstance, hint });
}
