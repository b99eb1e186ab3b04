import type { Place } from "../document/place.js";
import { canonical, isObject, type JsonObject } from "../json.js";
import { memo } from "../memo.js";
import { annotationChanges, type KeywordChange, keywordChange } from "../report/annotations.js";
import type { Finding, Message } from "../report/finding.js";
import { quote, quoteOrNone } from "../report/wording.js";
import { ANNOTATIONS, CONSTRAINTS } from "../schema/keywords.js";
import type { Shape } from "../schema/shape.js";
import { ANY, ARRAY, declaredTypes, NUMBER, OBJECT, STRING, type Types } from "../schema/types.js";
import { compareArrays } from "./arrays.js";
import { compareConditions } from "./conditions.js";
import { compareDependencies, comparePropertyNames } from "./dependencies.js";
import { compareDiscriminators } from "./discriminators.js";
import { compareExclusiveness } from "./exclusiveness.js";
import { compareLimits } from "./limits.js";
import { compareObjects } from "./objects.js";
import type { Pair } from "./pair.js";
import { compareFormats, compareMultiples, comparePatterns } from "./scalars.js";
import { isUntouchedVariant, passOnToComponent } from "./shortcuts.js";
import { cannotVerify, compareUnresolved } from "./undecided.js";
import { compareUndeclared } from "./undeclared.js";
import { compareUnevaluatedItems, compareUnevaluatedProperties } from "./unevaluated.js";
import { compareValues } from "./values.js";

type Comparer = (pair: Pair<Shape>, types: Types) => void;

/** Each runs where `to` has one of its keywords, and both sides have one of its types. */
const COMPARERS: [Comparer, Types, keywords: string][] = [
  [compareLimits, NUMBER, "minimum maximum exclusiveMinimum exclusiveMaximum"],
  [compareLimits, STRING, "minLength maxLength"],
  [compareLimits, ARRAY, "minItems maxItems"],
  [compareLimits, OBJECT, "minProperties maxProperties"],
  [compareMultiples, NUMBER, "multipleOf"],
  [comparePatterns, STRING, "pattern"],
  [compareFormats, STRING | NUMBER, "format contentEncoding contentMediaType"],
  [compareUndeclared, OBJECT, "additionalProperties patternProperties unevaluatedProperties"],
  [compareUnevaluatedProperties, OBJECT, "unevaluatedProperties"],
  [compareUnevaluatedItems, ARRAY, "unevaluatedItems"],
  [compareDependencies, OBJECT, "dependentRequired dependentSchemas dependencies"],
  [comparePropertyNames, OBJECT, "propertyNames"],
  [compareConditions, ANY, "not if"],
  [compareExclusiveness, ANY, "oneOf"],
];

const BY_KEYWORD = new Map<string, { run: Comparer; types: Types }[]>();
for (const [run, types, keywords] of COMPARERS) {
  const comparer = { run, types };
  for (const keyword of keywords.split(" ")) memo(BY_KEYWORD, keyword, () => []).push(comparer);
}

const NONE = [] as const;

export function compareShapes(pair: Pair<Shape>): void {
  const { from, to } = pair;
  if (isUntouchedVariant(pair) || passOnToComponent(pair)) {
    // What is left to compare is how its values relate to the other variants.
    if (from.types) compareExclusiveness(pair, from.types);
    return;
  }
  if (!compareUnresolved(pair, from.unresolved, to.unresolved)) return;
  if (pair.fromBefore && to.unresolved.length === from.unresolved.length) compareDescriptions(pair);
  if (from.keywords.has("discriminator") || to.keywords.has("discriminator")) compareDiscriminators(pair);

  // A keyword matters only for the types that both sides have, and that a list of values has not settled.
  const shared = compareValues(pair);
  compareMalformed(pair);
  if (shared & ARRAY) compareArrays(pair);
  if (shared & OBJECT) compareObjects(pair);
  const due = new Set<{ run: Comparer; types: Types }>();
  for (const keyword of to.keywords) for (const comparer of BY_KEYWORD.get(keyword) ?? NONE) due.add(comparer);
  for (const { run, types } of due) if (shared & types) run(pair, shared & types);
}

function compareDescriptions({ from, to, notes, context }: Pair<Shape>): void {
  const keywords = context.isApi ? ANNOTATIONS : [...ANNOTATIONS, "readOnly", "writeOnly"];
  const used = keywords.filter((keyword) => from.keywords.has(keyword) || to.keywords.has(keyword));
  notes.push(...annotationChanges(describing(from, to), describing(to, from), used));
  if (from.unions.length > 0 && to.unions.length > 0) {
    const earlier = describedValues(from);
    const current = describedValues(to);
    for (const [values, conjuncts] of current) {
      notes.push(...annotationChanges(earlier.get(values) ?? conjuncts, conjuncts, ANNOTATIONS));
    }
  }
  const change = keywordChange(from.conjuncts, to.conjuncts, "default");
  if (change) notes.push(defaultChanged(change));
}

export function defaultChanged({ at, before, after }: KeywordChange): Finding {
  const message: Message = (nameOf) =>
    `the default of ${nameOf(at)} changed from ${quoteOrNone(before)} to ${quoteOrNone(after)}`;
  return { code: "default-changed", at, message, before, after };
}

/** A union of one value is read as a choice. Against a union of several, that variant's title is not the union's. */
function describing({ conjuncts, ownConjuncts, choices, unions }: Shape, other: Shape): readonly Place[] {
  const isLoneValue = other.unions.length > unions.length && choices.length > other.choices.length;
  return isLoneValue ? conjuncts.filter((one) => !ownConjuncts.includes(one)) : conjuncts;
}

/** The variants of a shape's unions of values, which have titles and descriptions of their own. */
function describedValues({ unions }: Shape): Map<string, readonly Place[]> {
  const members = unions.flatMap((union) => union.members ?? []);
  return new Map(members.map(({ values, conjuncts }) => [[...values.keys()].join(), conjuncts]));
}

/** What the engine does not understand is harmless only while it stays the same. */
function compareMalformed(pair: Pair<Shape>): void {
  const ours = pair.from.derived(malformedKeywords);
  const theirs = pair.to.derived(malformedKeywords);
  if (ours.size + theirs.size === 0) return;
  const { before, after } = pair.inOrder(ours, theirs);
  const added = [...after].filter(([text]) => !before.has(text));
  const removed = [...before].filter(([text, { key }]) => !after.has(text) && !added.some(([, at]) => at.key === key));
  const isRetyped = pair.mismatches.some(({ code }) => code === "type-changed");
  for (const [, at] of [...added, ...removed]) {
    if (at.key === "type" && isRetyped) continue;
    cannotVerify(pair, at, `has a change in ${quote(at.key)}, whose value the engine cannot interpret`);
  }
}

function malformedKeywords(shape: Shape): Map<string, Place> {
  const malformed = new Map<string, Place>();
  for (const conjunct of shape.conjuncts) {
    const { value } = conjunct;
    if (!isObject(value)) {
      if (value !== true && value !== undefined && value !== null) malformed.set(canonical(value), conjunct);
      continue;
    }
    for (const keyword in value) {
      if (isMalformed(keyword, value)) malformed.set(`${keyword} ${canonical(value[keyword])}`, conjunct.at(keyword));
    }
  }
  return malformed;
}

function isMalformed(keyword: string, schema: JsonObject): boolean {
  const value = schema[keyword];
  const isUnderstood = CONSTRAINTS.get(keyword);
  if (!isUnderstood || value === null || value === undefined) return false;
  if (keyword === "type") return declaredTypes(value) === undefined;
  // An empty union is left out, so filling it is an ordinary new constraint.
  if ((keyword === "oneOf" || keyword === "anyOf") && Array.isArray(value)) return false;
  // A parameter that is its own schema.
  if (keyword === "required" && typeof schema.in === "string") return false;
  // Draft 4's flags mean nothing without their bound.
  if (keyword === "exclusiveMinimum" && value === true) return schema.minimum === undefined;
  if (keyword === "exclusiveMaximum" && value === true) return schema.maximum === undefined;
  return !isUnderstood(value);
}
