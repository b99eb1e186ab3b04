import type { Place } from "../document/place.js";
import type { Message } from "../report/finding.js";
import { accepts } from "../schema/accepts.js";
import { isNullable } from "../schema/branches.js";
import type { Schema } from "../schema/schema.js";
import { ANY, NOT_NULL, NULL } from "../schema/types.js";
import type { Pair } from "./pair.js";
import { cannotVerify, compareUnresolved } from "./undecided.js";
import { compareVariants } from "./variants.js";

export function compareSchemas(pair: Pair<Schema>): void {
  const { from, to } = pair;
  if (!from.shapes || !to.shapes) {
    cannotVerify(pair, pair.place, "changed, and has too many combinations of variants to compare");
    return;
  }
  if (!compareUnresolved(pair, from.unresolved, to.unresolved)) return;
  if (pair.context.isApi && contradictsItself(from) && contradictsItself(to)) {
    const message: Message = (nameOf) =>
      `${nameOf(pair.place)} changed, but its keywords contradict each other and allow no value`;
    pair.notes.push({ code: "unverified-change", at: pair.place, message });
  }
  compareNull(pair);
  compareVariants(pair);
}

/** No value is affected by a change to such a schema, but its author surely meant some to be valid. */
function contradictsItself({ types, parts }: Schema): boolean {
  return types === 0 && parts.every(({ value }) => value !== false);
}

function compareNull(pair: Pair<Schema>): void {
  const { from, to } = pair;
  if (!from.shapes?.some(({ declaredTypes }) => declaredTypes & NULL)) return;
  const ours = accepts(from, null);
  const theirs = accepts(to, null);
  const isLost = ours === true ? theirs !== true : ours === undefined && theirs === false;
  if (isLost ? isCoveredByOtherFindings(from, to) : !(pair.context.isApi && dropsNullable(from, to))) return;
  const at = nullableIn(pair.inOrder(from, to).after) ?? pair.place;
  const message: Message = (nameOf) => `${nameOf(at)} may ${pair.fromBefore ? "no longer" : "now"} be null`;
  pair.mismatches.push({ code: pair.rule("nullable-removed"), at, message, hint: { value: null } });
}

/** Null that goes with other types, or to an unresolved reference, needs no finding of its own. */
function isCoveredByOtherFindings(from: Schema, to: Schema): boolean {
  if (to.unresolved.length > 0 && from.unresolved.length === 0) return true;
  const offered = to.types & NOT_NULL;
  return offered !== NOT_NULL && !nullableIn(from) && from.shapes?.some(({ types }) => types === ANY) === true;
}

/** Beside an enum that lacks null, `nullable` has no effect on validators, but generated clients follow it. */
function dropsNullable(from: Schema, to: Schema): boolean {
  return nullableIn(from) !== undefined && !nullableIn(to) && !to.shapes?.some((shape) => shape.declaredTypes & NULL);
}

function nullableIn(schema: Schema): Place | undefined {
  return schema.shapes
    ?.find((shape) => shape.declaredTypes === NULL && shape.conjuncts.some(isNullable))
    ?.conjuncts.find(isNullable);
}
