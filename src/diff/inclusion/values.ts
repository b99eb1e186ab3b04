import type { Place } from "../document/place.js";
import { equalValues } from "../json.js";
import type { Message } from "../report/finding.js";
import { listed, quote } from "../report/wording.js";
import { shapeAccepts } from "../schema/accepts.js";
import { formatsOf } from "../schema/formats.js";
import { reachOf, VALUE } from "../schema/limits.js";
import type { Shape } from "../schema/shape.js";
import { BOOLEAN, declaredTypes, INTEGER, NOT_NULL, NUMBER, type Types, typeNames, typeOf } from "../schema/types.js";
import type { Values } from "../schema/value-lists.js";
import { reportConstraint } from "./constraint.js";
import type { Pair } from "./pair.js";

/** Compares types and lists of values, and returns the types for which the other keywords must still be compared. */
export function compareValues(pair: Pair<Shape>): Types {
  const { from, to } = pair;
  if (reportUnknownType(pair)) return 0;
  const offered = typesOffered(to, from);
  const lost = from.types & ~offered;
  if (lost) {
    const { before, after } = pair.inOrder(from, to);
    const at = after.each("type")[0] ?? before.each("type")[0] ?? pair.place;
    const gains = to.types & ~typesOffered(from.whole, to);
    const ours = from.whole.types & NOT_NULL;
    reportLostTypes(pair, at, ours, gains ? to.types : ours & ~lost, lost);
  }
  const shared = from.types & offered;
  if (shared === 0) return 0;
  if (from.values) return compareLists(pair, from.values, shared);
  const { list } = to;
  if (list && !isExhaustive(pair, shared)) {
    const allowed = [...(to.whole.values?.values() ?? [])].map(quote);
    const demand = allowed.length > 0 ? `be ${listed(allowed, "or")}` : "be one of an empty list of values";
    reportConstraint(pair, { at: list, demand, related: to.lists.slice(1).map(({ at }) => at) });
  }
  // The list says it all: whatever else `to` asks can only be tighter still.
  return list ? 0 : shared;
}

/** A type that the engine does not know contains no other. */
function reportUnknownType(pair: Pair<Shape>): boolean {
  const ours = pair.from.each("type")[0];
  const theirs = pair.to.each("type")[0];
  if (!ours || !theirs || equalValues(ours.value, theirs.value)) return false;
  if (declaredTypes(ours.value) !== undefined && declaredTypes(theirs.value) !== undefined) return false;
  const at = pair.placeOf(ours, theirs);
  const { before, after } = pair.inOrder(ours.value, theirs.value);
  const message: Message = (nameOf) => `the type of ${nameOf(at)} changed from ${quote(before)} to ${quote(after)}`;
  pair.mismatches.push({ code: "type-changed", at, message, before, after });
  return true;
}

/** Reports that `to` lacks some types: as a changed type where it also has new ones. */
export function reportLostTypes(pair: Pair, at: Place, ours: Types, theirs: Types, lost: Types): void {
  const names = pair.inOrder(typeNames(ours), typeNames(theirs));
  const values = { before: plain(names.before), after: plain(names.after) };
  const transition = `from ${names.before.join(" or ")} to ${names.after.join(" or ")}`;
  if (theirs & ~ours) {
    const message: Message = (nameOf) => `the type of ${nameOf(at)} changed ${transition}`;
    pair.mismatches.push({ code: "type-changed", at, message, ...values, hint: { types: lost } });
    return;
  }
  const message: Message = (nameOf) =>
    `the type of ${nameOf(at)} ${pair.fromBefore ? "narrowed" : "widened"} ${transition}`;
  pair.mismatches.push({ code: pair.rule("type-narrowed"), at, message, ...values, hint: { types: lost } });
}

/** Between two lists a missing value is reported as that, and a list of whole numbers does not make a type integer. */
function typesOffered(shape: Shape, other: Shape): Types {
  const areBothUntyped = !shape.keywords.has("type") && other.types === NOT_NULL;
  if (!shape.values || other.values || areBothUntyped) return shape.declaredTypes;
  return shape.declaredTypes & (shape.types & NUMBER ? shape.types | NUMBER : shape.types);
}

/** Tests each listed value, and returns the types of those that `to` may refuse for another keyword. */
function compareLists(pair: Pair<Shape>, values: Values, shared: Types): Types {
  const { from, to } = pair;
  // An API whose enum contradicts its type, as an unquoted 1 or true in YAML does, still means the enum.
  const isMistyped = (value: unknown) => !(typeOf(value) & from.whole.declaredTypes);
  const hasNewFormat = [...formatsOf(to).keys()].some((format) => !formatsOf(from).has(format));
  let undecided = 0;
  for (const [text, value] of values) {
    if (isMistyped(value) ? !pair.context.isApi || value === null : !(typeOf(value) & shared)) continue;
    if (to.values?.has(text) === false) {
      if (pair.context.isApi || shapeAccepts(from, value) !== false) reportUnlisted(pair, text, value);
    } else if (hasNewFormat || (shapeAccepts(to, value) !== true && shapeAccepts(from, value) !== false)) {
      undecided |= typeOf(value);
    }
  }
  return [...values.values()].every(isMistyped) ? shared : undecided;
}

function reportUnlisted(pair: Pair<Shape>, text: string, value: unknown): void {
  const { from, to } = pair;
  const refusing = to.lists.find(({ values }) => !values.has(text));
  const own = from.lists.find(({ at }) => at.parent?.key === refusing?.at.parent?.key) ?? from.lists[0];
  const lists = pair.inOrder(own, refusing);
  if (own?.values.size === 1 && refusing?.values.size === 1) {
    const at = lists.after?.at ?? pair.place;
    const { before, after } = pair.inOrder(value, firstOf(refusing.values));
    const message: Message = (nameOf) =>
      `the only value of ${nameOf(at)} changed from ${quote(before)} to ${quote(after)}`;
    pair.mismatches.push({ code: "const-changed", at, message, before, after, hint: { value } });
    return;
  }
  // In a union of lists, the variant that has the value is the exact place.
  const member = own?.members?.find(({ values }) => values.has(text));
  const ownList = member && member.values.size > 1 && member.conjuncts.find(({ fields }) => fields.enum)?.at("enum");
  reportLostValue(pair, ownList || member?.variant || lists.after?.at || pair.place, value);
}

/** Reports a value that `from` lists and `to` does not. */
export function reportLostValue(pair: Pair, at: Place, value: unknown): void {
  const message: Message = (nameOf) => `${nameOf(at)} may ${pair.fromBefore ? "no longer" : "now"} be ${quote(value)}`;
  pair.mismatches.push({
    code: pair.rule("enum-value-removed"),
    at,
    message,
    ...pair.inOrder(value, undefined),
    hint: { value },
  });
}

/** Whether `to` lists all that `from` allows: both booleans, or each whole number of a range. */
function isExhaustive({ from, to }: Pair<Shape>, types: Types): boolean {
  const isListed = (value: unknown) => shapeAccepts(to, value) === true;
  if (types === BOOLEAN) return [true, false].every(isListed);
  const min = reachOf(from, VALUE, "min").value;
  const length = reachOf(from, VALUE, "max").value - min + 1;
  if (from.types !== INTEGER || !(length <= (to.values?.size ?? 0))) return false;
  return Array.from({ length }, (_, index) => min + index).every(isListed);
}

function firstOf(values: Values): unknown {
  return values.values().next().value;
}

function plain(names: string[]): string | string[] | undefined {
  return names.length === 1 ? names[0] : names;
}
