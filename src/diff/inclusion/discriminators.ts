import { Place } from "../document/place.js";
import { subtypesOf } from "../document/subtypes.js";
import { quote, subjectOf } from "../report/wording.js";
import type { Shape } from "../schema/shape.js";
import type { Pair } from "./pair.js";

export function compareDiscriminators(pair: Pair<Shape>): void {
  const { from, to } = pair;
  const [ours, theirs] = [from.each("discriminator")[0], to.each("discriminator")[0]];
  const { before, after } = pair.inOrder(ours, theirs);
  const at = after ?? before;
  if (!at) return;
  const names = { before: propertyName(before), after: propertyName(after) };
  if (names.before !== names.after) {
    const change = `changed from ${quote(names.before)} to ${quote(names.after)}`;
    const message = () => `the discriminator of ${subjectOf(at)} ${change}`;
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
  const [ours, theirs] = [subtypesOf(ourOwner), subtypesOf(theirOwner)];
  from.reader.budget.spend(ours.size >> 4);
  const isUnion = from.choices.length > 0;
  for (const [value, subtype] of ours) {
    const other = theirs.get(value);
    // Each variant of a union is a shape of its own, which answers for its own values only.
    if (!(subtype instanceof Place) || (isUnion && !from.conjuncts.includes(subtype))) continue;
    const report = (predicate: string) => ({
      detail: [value, other instanceof Place ? other.key : other?.target],
      code: "discriminator-changed" as const,
      at,
      message: () => `the value ${quote(value)} of the discriminator of ${subjectOf(at)} ${predicate}`,
    });
    if (!other) pair.undecided(report(`${fromBefore ? "no longer" : "now"} selects a schema`));
    else if (!(other instanceof Place)) pair.notes.push(report("selects a schema that cannot be read"));
    else if (!isUnion) pair.descend(from.reader.read(subtype), to.reader.read(other));
    else if (!to.conjuncts.includes(other)) pair.notes.push(report("selects another schema"));
  }
}
