// Which place a finding is laid to. A component is only ever said to have changed if it was compared with itself.
import type { Place } from "../document/place.js";
import { memo } from "../memo.js";
import type { Finding } from "../report/finding.js";
import { existsInDocumentOf, type Redirect, redirected, redirectOf } from "../report/redirect.js";
import { subjectOf } from "../report/wording.js";
import { declarationsOf } from "../schema/properties.js";
import type { Schema } from "../schema/schema.js";
import { isNamed, type Shape } from "../schema/shape.js";
import { type Both, both } from "../sides.js";
import { isOfShapes } from "./graph.js";
import type { Edge, Pair, Step } from "./pair.js";

/** The components that a schema's objects are written in, by name. What is in no component is under "". */
type Components = Map<string, { component: Place | undefined; first: Place }>;

/** A finding as it is reported: at its own place, unless that is in a component which only joined or left the schema. */
export function blamed(finding: Finding, pair: Pair, redirect: Redirect | undefined): Finding {
  const component = componentOf(finding.at);
  if (redirect && (redirect.preface || !component)) return redirected(finding, redirect);
  if (!component) return finding;
  const sides = componentsOfPair(pair);
  const other = sides[finding.at.file.document.side === "before" ? "after" : "before"];
  if (!redirect && other.has(component.key)) return finding;
  // A component that was renamed or extracted is still the best place to show.
  if (!isInBoth(component, other)) return finding;
  const at = sharedPlace(sides);
  return redirected(finding, redirect ?? (at && { at, trail: "" }));
}

/** The redirect that holds for the findings of a member or variant. */
export function redirectAlong(parent: Pair, { pair, step }: Edge, inherited: Redirect | undefined) {
  // Most members refer to the same component on both sides, and most variants stay in their union.
  if (!inherited && startsAlike(pair)) return undefined;
  const outer = inherited && step ? { ...inherited, trail: inherited.trail + trailOf(step) } : inherited;
  const uses = step && isOfShapes(parent) ? both(parent.inOrder(parent.from, parent.to), useOf(step)) : undefined;
  const { before, after } = uses ?? {};
  const redirect = before && after ? redirectAt(pair, { before, after }, outer) : outer;
  if (redirect || !comparesOtherComponents(pair)) return redirect;
  const sides = componentsOfPair(parent);
  if (after && sides.before.has(componentOf(after)?.key ?? "")) return { at: after, trail: "" };
  const at = sharedPlace(sides);
  return at && { at, trail: step ? trailOf(step) : "" };
}

/** The redirect that holds for a pair of schemas that are used at these places. */
export function redirectAt(pair: Pair, uses: Both<Place>, outer: Redirect | undefined): Redirect | undefined {
  const named = pair.inOrder(pair.from.named, pair.to.named);
  // Inside components that both sides use, a difference is their own again.
  if (named.before && named.before.key === named.after?.key) return undefined;
  if (outer) return hasSameComponents(pair) ? undefined : outer;
  // A component that was only wrapped, or joined by others, is still in use.
  const isStillUsed = usesComponent(pair.to, pair.from.named) || usesComponent(pair.from, pair.to.named);
  return isStillUsed ? undefined : redirectOf(uses, named, () => subjectOf(uses.after));
}

function startsAlike({ from, to }: Pair): boolean {
  if ("parts" in from && "parts" in to) {
    const ours = from.parts[0];
    const theirs = to.parts[0];
    return !!ours && isNamed(ours) && ours.key === theirs?.key;
  }
  return "conjuncts" in from && "conjuncts" in to && from.conjuncts[0]?.pointer === to.conjuncts[0]?.pointer;
}

function useOf(step: Step): (shape: Shape) => Place | undefined {
  if ("property" in step) return (shape) => declarationsOf(shape, step.property)[0];
  return (shape) => shape.each("item" in step ? "items" : "additionalProperties")[0];
}

function trailOf(step: Step): string {
  return "property" in step ? `.${step.property}` : "item" in step ? "[]" : ".*";
}

function usesComponent(side: Schema | Shape, component: Place | undefined): boolean {
  return !!component && componentsOf(side).has(component.key);
}

function hasSameComponents(pair: Pair): boolean {
  const { before, after } = componentsOfPair(pair);
  return !before.has("") && before.size === after.size && [...before.keys()].every((name) => after.has(name));
}

/** Whether the two sides share no component, although one of theirs is in both documents. */
function comparesOtherComponents(pair: Pair): boolean {
  const sides = componentsOfPair(pair);
  if (sharedPlace(sides)) return false;
  const someIsInBoth = (own: Components, other: Components) =>
    [...own.values()].some(({ component }) => isInBoth(component, other));
  return someIsInBoth(sides.before, sides.after) || someIsInBoth(sides.after, sides.before);
}

function isInBoth(component: Place | undefined, otherSide: Components): boolean {
  const elsewhere = [...otherSide.values()].at(-1);
  return !!elsewhere && existsInDocumentOf(component, elsewhere.first);
}

/** The outermost place of the after side that is in a component of the before side. */
function sharedPlace({ before, after }: Both<Components>): Place | undefined {
  for (const [name, { first }] of after) if (before.has(name)) return first;
  return undefined;
}

function componentsOfPair(pair: Pair): Both<Components> {
  const { before, after } = pair.inOrder(componentsOf(pair.from), componentsOf(pair.to));
  return { before: withUse(before, after), after: withUse(after, before) };
}

/** A bare `$ref` is read as its target. Where the other side wraps that target, both are written at the wrapper's use. */
function withUse(own: Components, other: Components): Components {
  if (other.size < 2) return own;
  const [target] = own;
  const [use] = other;
  const isWrapped = target && use && isNamed(target[1].first) && !isNamed(use[1].first) && other.has(target[0]);
  return isWrapped && !own.has(use[0]) ? new Map([use, ...own]) : own;
}

const componentsBySide = new WeakMap<Schema | Shape, Components>();

function componentsOf(side: Schema | Shape): Components {
  return memo(componentsBySide, side, () => {
    const components: Components = new Map();
    const add = (first: Place) => {
      const component = componentOf(first);
      if (!components.has(component?.key ?? "")) components.set(component?.key ?? "", { component, first });
    };
    if ("parts" in side) side.parts.forEach(add);
    for (const { conjuncts, lists } of "parts" in side ? (side.shapes ?? []) : [side]) {
      conjuncts.forEach(add);
      for (const { members } of lists) for (const member of members ?? []) member.conjuncts.forEach(add);
    }
    return components;
  });
}

function componentOf(place: Place): Place | undefined {
  let step: Place | undefined = place;
  while (step?.parent && !isNamed(step)) step = step.parent;
  return step?.parent && step;
}
