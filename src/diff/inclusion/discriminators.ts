import { Place } from "../document/place.js";
import { subtypesOf } from "../document/subtypes.js";
import { textOf } from "../json.js";
import type { Finding, Message } from "../report/finding.js";
import { quote } from "../report/wording.js";
import { accepts } from "../schema/accepts.js";
import { propertySchema } from "../schema/properties.js";
import type { Shape } from "../schema/shape.js";
import type { Pair } from "./pair.js";

export function compareDiscriminators(pair: Pair<Shape>): void {
  const { from, to } = pair;
  const ours = from.each("discriminator")[0];
  const theirs = to.each("discriminator")[0];
  const { before, after } = pair.inOrder(ours, theirs);
  const at = after ?? before;
  if (!at) return;
  const names = { before: propertyName(before), after: propertyName(after) };
  if (names.before !== names.after) {
    const message: Message = (nameOf) => {
      if (before && after) {
        return `the discriminator of ${nameOf(at)} changed from ${quote(names.before)} to ${quote(names.after)}`;
      }
      return `${nameOf(at)} ${after ? "now" : "no longer"} has the discriminator ${quote(names.after ?? names.before)}`;
    };
    pair.notes.push({ code: "discriminator-changed", at, message, ...names });
  } else if (ours?.parent && theirs?.parent && (isSelecting(from, ours.parent) || isSelecting(to, theirs.parent))) {
    compareSubtypes(pair, ours.parent, theirs.parent, at);
  }
}

/** Swagger 2 gives the name alone. */
function propertyName(discriminator: Place | undefined): unknown {
  return typeof discriminator?.value === "string" ? discriminator.value : discriminator?.fields.propertyName;
}

/** A subtype inherits its parent's discriminator, but does not stand for its siblings. */
function isSelecting(shape: Shape, owner: Place): boolean {
  if (shape.choices.length > 0) return shape.choices.some((choice) => choice.parent?.parent === owner);
  const subtypes = new Set(subtypesOf(owner).values());
  return !shape.conjuncts.some((conjunct) => conjunct !== owner && subtypes.has(conjunct));
}

function compareSubtypes(pair: Pair<Shape>, ourOwner: Place, theirOwner: Place, at: Place): void {
  const { from, to, fromBefore } = pair;
  const ours = subtypesOf(ourOwner);
  const theirs = subtypesOf(theirOwner);
  from.reader.budget.spend(ours.size >> 4);
  const isUnion = from.choices.length > 0;
  for (const [value, subtype] of ours) {
    const other = theirs.get(value);
    // Each variant of a union is a shape of its own, which answers for its own values only.
    if (!(subtype instanceof Place) || (isUnion && !from.conjuncts.includes(subtype))) continue;
    const finding = (predicate: string): Finding => ({
      code: "discriminator-changed",
      at,
      detail: [value, other instanceof Place ? other.key : other?.target],
      message: (nameOf) => `the value ${quote(value)} of the discriminator of ${nameOf(at)} ${predicate}`,
    });
    if (!other) {
      const shapes = isUnion ? [from] : from.reader.read(subtype).nonNullShapes;
      if (!shapes.some((shape) => canCarry(shape, textOf(propertyName(at)), value))) continue;
      // A reader can fall back on the parent of a new subtype, as it can for a new value of an enum.
      const isNewSubtype =
        !fromBefore && !isUnion && ![...theirs.values()].some((one) => one instanceof Place && one.key === subtype.key);
      pair.mismatches.push({
        ...finding(`${fromBefore ? "no longer" : "now"} selects ${quote(subtype.key)}`),
        ...pair.inOrder(value, undefined),
        circumstance: isNewSubtype || theirs.has("*") ? undefined : "selectsNothing",
      });
    } else if (!(other instanceof Place)) pair.notes.push(finding("selects a schema that cannot be read"));
    else if (!isUnion) pair.descend(from.reader.read(subtype), to.reader.read(other));
    else if (!to.conjuncts.includes(other)) {
      const { before, after } = pair.inOrder(subtype.key, other.key);
      const swap = {
        ...finding(`selects ${quote(after)} in place of ${quote(before)}`),
        detail: [value, before, after],
      };
      pair.notes.push(swap);
      const selected = pair.context.pairOf(from.reader.read(subtype), to.reader.read(other), fromBefore);
      if (!pair.relyOn(selected, true)) pair.mismatches.push({ ...swap, circumstance: "selectsNothing" });
    }
  }
}

/** A schema's name selects it by default, which means nothing where its tag is fixed to another value. */
function canCarry(shape: Shape, property: string, value: string): boolean {
  const tag = propertySchema(shape, property);
  const isListed = tag?.nonNullShapes.some(({ values }) => values?.has(value));
  return value === "*" || isListed || accepts(tag, value) !== false;
}
