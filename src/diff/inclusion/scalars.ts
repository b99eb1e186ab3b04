import type { Place } from "../document/place.js";
import { quote, subjectOf } from "../report/wording.js";
import { formatsOf, isFormatInside, numberHasFormat, rangeOfFormat, typesOfFormat } from "../schema/formats.js";
import { itemSchema, prefixLength } from "../schema/items.js";
import {
  ENDS,
  type End,
  ITEMS,
  implies,
  isMultiple,
  isWithin,
  LENGTH,
  type Limit,
  limitOf,
  MEASURES,
  type Measure,
  PROPERTIES,
  reachOf,
  VALUE,
} from "../schema/limits.js";
import { propertiesOf, remainderSchema } from "../schema/properties.js";
import type { Shape } from "../schema/shape.js";
import { FRACTION, INTEGER, type Types, typeOf } from "../schema/types.js";
import { reportConstraint } from "./constraint.js";
import type { Pair } from "./pair.js";

/** The automaton for a length has a state for each character. */
const MAX_COUNTED_LENGTH = 256;

export function compareLimits(pair: Pair<Shape>, types: Types): void {
  const from = pair.from.only(types);
  for (const measure of MEASURES.filter((candidate) => candidate.types & types)) {
    for (const end of ENDS) {
      const limit = limitOf(pair.to, measure, end);
      if (!limit.at || implies(guaranteed(from, measure, end), limit, end)) continue;
      if (measure === LENGTH && hasPatternWithin(from, limit, end)) continue;
      const own = limitOf(from, measure, end);
      const { before, after } = pair.inOrder(bound(own, measure, end), bound(limit, measure, end));
      const demand = `${measure === VALUE ? "be" : "have"} ${bound(limit, measure, end)}`;
      const change = own.at && `has a new limit: ${after}, in place of ${before}`;
      reportConstraint(pair, { at: limit.at, counterpart: own.at, demand, change });
    }
  }
}

/** The limit that a shape's values keep to, whether a bound says so, or its list, format or structure does. */
export function guaranteed(shape: Shape, measure: Measure, end: End): Limit {
  const limit = reachOf(shape, measure, end);
  const tightened = (value: number) => (isWithin(value, limit, end) ? { value, exclusive: false } : limit);
  if (shape.values) {
    const sizes = [...shape.values.values()].filter((value) => typeOf(value) & measure.types).map(measure.of);
    if (sizes.length > 0) return tightened(sizes.reduce((extreme, size) => Math[end](extreme, size)));
  }
  if (measure === VALUE && !(shape.types & FRACTION)) {
    const [range] = [...formatsOf(shape).keys()].flatMap((format) => rangeOfFormat(format) ?? []);
    return range ? tightened(range[end]) : limit;
  }
  if (measure === PROPERTIES) {
    const { required, declared, patterns } = propertiesOf(shape);
    if (end === "min") return tightened(required.size);
    if (patterns.size === 0 && remainderSchema(shape).isImpossible) return tightened(declared.size);
  }
  const length = measure === ITEMS && end === "max" ? prefixLength(shape) : undefined;
  return length !== undefined && itemSchema(shape, length).isImpossible ? tightened(length) : limit;
}

function hasPatternWithin(shape: Shape, { value }: Limit, end: End): boolean {
  const lengths = `^[^]{${end === "min" ? `${value},` : `0,${value}`}}$`;
  const isInside = (own: Place) => shape.reader.patterns.isInside(String(own.value), lengths);
  return Number.isInteger(value) && value >= 0 && value <= MAX_COUNTED_LENGTH && shape.each("pattern").some(isInside);
}

function bound({ value, exclusive }: Limit, measure: Measure, end: End): string {
  const relation = end === "min" ? (exclusive ? "above" : "at least") : exclusive ? "below" : "at most";
  if (measure === VALUE) return `${relation} ${value}`;
  const units =
    measure === LENGTH
      ? ["character", "characters"]
      : measure === ITEMS
        ? ["item", "items"]
        : ["property", "properties"];
  return `${relation} ${value} ${units[value === 1 ? 0 : 1]}`;
}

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
  const [ours, theirs] = [pair.from.each("pattern"), pair.to.each("pattern")];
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
  const [ours, theirs] = [formatsOf(pair.from), formatsOf(pair.to)];
  for (const [format, keyword] of theirs) {
    if (!(typesOfFormat(format) & types) || [...ours.keys()].some((own) => isFormatInside(own, format))) continue;
    const isInRange = (end: End) => numberHasFormat(reachOf(pair.from, VALUE, end).value, format);
    if (types === INTEGER && ENDS.every(isInRange)) continue;
    reportReplacement(pair, "format-changed", [...ours].find(([own]) => !theirs.has(own))?.[1], keyword);
  }
}

function reportReplacement(
  pair: Pair,
  code: "pattern-changed" | "format-changed",
  ours: Place | undefined,
  theirs: Place,
) {
  const at = pair.placeOf(ours, theirs);
  const { before, after } = pair.inOrder(ours?.value, theirs.value);
  const name = (value: unknown) => (value === undefined ? "none" : quote(value));
  const message = () => `the ${at.key} of ${subjectOf(at)} changed from ${name(before)} to ${name(after)}`;
  // Validators need not check formats, so no value is certain to be refused for one.
  const probe = code === "pattern-changed" ? { breaks: theirs } : undefined;
  pair.escapes.push({ code, at, message, before, after, probe });
}
