import type { Place } from "../document/place.js";
import type { Finding, Message } from "../report/finding.js";
import { retirementNote } from "../report/promises.js";
import { quote } from "../report/wording.js";
import {
  declarationsOf,
  type Properties,
  propertiesOf,
  propertySchema,
  remainderSchema,
} from "../schema/properties.js";
import type { Schema } from "../schema/schema.js";
import type { Shape } from "../schema/shape.js";
import type { Pair } from "./pair.js";
import { cannotVerify } from "./undecided.js";

export function compareObjects(pair: Pair<Shape>): void {
  const ours = propertiesOf(pair.from);
  const theirs = propertiesOf(pair.to);
  const touched = touchedNames(pair, ours, theirs);
  for (const name of touched) compareProperty(pair, name);
  for (const name of theirs.required) if (touched.has(name) || !ours.required.has(name)) compareRequired(pair, name);
}

/** The declared properties that may have changed. Most have not, and their schemas need not be read. */
function touchedNames({ context }: Pair, ours: Properties, theirs: Properties): ReadonlySet<string> {
  if (ours.declaring.length !== theirs.declaring.length || !keepsApart(ours) || !keepsApart(theirs)) {
    return new Set([...ours.declared, ...theirs.declared]);
  }
  return new Set(ours.declaring.flatMap((map, index) => [...context.changedKeys(map, theirs.declaring[index] ?? map)]));
}

/** Whether no rule for other properties also applies to a declared one. */
function keepsApart({ declared, patterns, remainders }: Properties): boolean {
  return patterns.size === 0 && remainders.every(({ names }) => [...declared].every((name) => names.has(name)));
}

/** Where a shape declares a property, unless a flag takes it out of this direction's messages. */
function visible(pair: Pair, shape: Shape, name: string): Place | undefined {
  return isHidden(pair, shape, name) ? undefined : declarationsOf(shape, name)[0];
}

function isHidden({ context: { hiddenBy } }: Pair, shape: Shape, name: string): boolean {
  if (!hiddenBy) return false;
  const places = declarationsOf(shape, name);
  return places.length > 0 && shape.reader.read(...places).has(hiddenBy);
}

function compareProperty(pair: Pair<Shape>, name: string): void {
  const { from, to } = pair;
  const ourPlace = visible(pair, from, name);
  const theirPlace = visible(pair, to, name);
  const at = ourPlace ?? theirPlace;
  if (!at) return;
  const ours = propertySchema(from, name);
  const theirs = !theirPlace && isHidden(pair, to, name) ? remainderSchema(to) : propertySchema(to, name);
  if (!ours || !theirs) {
    cannotVerify(pair, at, "may fall under a pattern of patternProperties that the engine cannot interpret");
    return;
  }
  if (ourPlace && theirPlace) compareKept(pair, name, ours, theirs);
  else if (ourPlace) compareOnlyInFrom(pair, ourPlace, ours, theirs);
  else if (!isHidden(pair, from, name)) compareOnlyInTo(pair, at, ours, theirs);
}

/** Generators close each part of an `allOf`, which refuses the other parts' properties. They still mean them. */
function compareKept(pair: Pair<Shape>, name: string, ours: Schema, theirs: Schema): void {
  const declared = (shape: Shape) => shape.reader.read(...declarationsOf(shape, name));
  const isRefusedOnBothSides = pair.context.isApi && ours.isImpossible && theirs.isImpossible;
  if (isRefusedOnBothSides) pair.descend(declared(pair.from), declared(pair.to), { property: name });
  else pair.descend(ours, theirs, { property: name });
}

/** A property that `to` leaves to its rules for undeclared ones. */
function compareOnlyInFrom(pair: Pair<Shape>, at: Place, ours: Schema, theirs: Schema): void {
  const { from, to, fromBefore } = pair;
  const step = { property: at.key };
  const finding =
    !fromBefore && isOnlyRequiredBy(pair, from, to, at.key)
      ? { code: "required-property-added" as const, at, ...presence(pair, at, "required property") }
      : { code: pair.rule("property-removed"), at, ...presence(pair, at) };
  // An unresolved reference may declare it.
  if (to.unresolved.length <= from.unresolved.length) pair.notes.push(finding);
  if (theirs.isImpossible && !ours.isImpossible) {
    pair.mismatches.push({ ...finding, circumstance: "closed", hint: { member: step } });
  } else if (!pair.isOpen(theirs)) pair.descend(ours, theirs, step);
}

/** A property that `from` leaves to its rules for undeclared ones. */
function compareOnlyInTo(pair: Pair<Shape>, at: Place, ours: Schema, theirs: Schema): void {
  const { from, to, fromBefore } = pair;
  const step = { property: at.key };
  if (!pair.isOpen(ours)) {
    pair.descend(ours, theirs, step);
    return;
  }
  if (pair.isOpen(theirs) || isOnlyRequiredBy(pair, to, from, at.key)) return;
  const isUndeclared = !propertiesOf(from).required.has(at.key);
  const wasFree = fromBefore && !(pair.context.isApi && isUndeclared);
  const wasRequired = !fromBefore && propertiesOf(to).required.has(at.key);
  const circumstance = wasFree ? "wasFree" : wasRequired ? "required" : undefined;
  const code = pair.rule("property-added");
  pair.mismatches.push({ code, at, ...presence(pair, at), circumstance, isUndeclared, hint: { member: step } });
}

export function isOnlyRequiredBy(pair: Pair, shape: Shape, other: Shape, name: string): boolean {
  return requires(pair, shape, name) && !requires(pair, other, name);
}

function requires(pair: Pair, shape: Shape, name: string): boolean {
  return propertiesOf(shape).required.has(name) && !isHidden(pair, shape, name);
}

/** What to say of a property that only one side has. */
function presence(pair: Pair<Shape>, at: Place, kind = "property"): Pick<Finding, "message" | "removed"> {
  const isNew = at.file.document.side === "after";
  const { before, after } = pair.inOrder(pair.from, pair.to);
  const removed = isNew ? [] : describing(before, at.key);
  const message: Message = (nameOf) => {
    const property = `the ${kind} ${quote(at.key)}`;
    const owner = nameOf(at.parent?.parent ?? at);
    if (isHidden(pair, isNew ? before : after, at.key)) {
      return `${property} of ${owner} is ${isNew ? "no longer" : "now"} ${pair.context.hiddenBy}`;
    }
    if (isNew) return `${property} was added to ${owner}`;
    return `${property} was removed from ${owner}${retirementNote(removed)}`;
  };
  return { message, removed };
}

/** The schema objects that describe a property whichever variant it takes. */
function describing(shape: Shape, name: string): Place[] {
  const declarations = declarationsOf(shape, name);
  const [first, ...others] = shape.reader.read(...declarations).nonNullShapes;
  const shared = first?.conjuncts.filter((one) => others.every(({ conjuncts }) => conjuncts.includes(one)));
  return [...declarations, ...(shared ?? [])];
}

function compareRequired(pair: Pair<Shape>, name: string): void {
  const { from, to } = pair;
  if (!isOnlyRequiredBy(pair, to, from, name)) return;
  const ourPlace = visible(pair, from, name);
  const theirPlace = visible(pair, to, name);
  const hint = { without: name };
  if (theirPlace && !ourPlace) {
    const words = presence(pair, theirPlace, pair.fromBefore ? "required property" : "property");
    pair.mismatches.push({
      code: pair.rule("required-property-added"),
      at: theirPlace,
      ...words,
      circumstance: "required",
      hint,
    });
    return;
  }
  // A shared schema may declare the property while only this one requires it.
  const list = to.each("required").find(({ value }) => Array.isArray(value) && value.includes(name)) ?? pair.place;
  const at = theirPlace && theirPlace.parent?.parent === list.parent ? pair.placeOf(ourPlace, theirPlace) : list;
  const message: Message = (nameOf) => {
    const subject = nameOf(at === list ? list : (at.parent?.parent ?? at));
    return `the property ${quote(name)} of ${subject} is now ${pair.fromBefore ? "required" : "optional"}`;
  };
  pair.mismatches.push({ code: pair.rule("became-required"), at, message, detail: name, hint });
}
