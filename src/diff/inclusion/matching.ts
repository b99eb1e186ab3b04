import { equalValues } from "../json.js";
import { memo } from "../memo.js";
import { listed, quote } from "../report/wording.js";
import { itemSchema } from "../schema/items.js";
import { propertiesOf } from "../schema/properties.js";
import type { Shape } from "../schema/shape.js";
import { ARRAY, OBJECT, typeNames } from "../schema/types.js";
import type { PairContext } from "./pair.js";
import { tagsOf } from "./tags.js";

/** What identifies a variant to a reader, whatever its position. */
interface Traits {
  name: string | undefined;
  title: string | undefined;
  /** The constant of each property that has one. */
  tags: Map<string, string>;
  /** Its properties, required names and values. */
  features: Set<string>;
  outline: string;
  text: string;
}

/** Above this many leftover combinations, likeness is not worth its cost: they count as removed and added. */
const MAX_LIKENESS_TESTS = 40_000;

/** Decides which variant of one side became which variant of the other. The map holds each match both ways. */
export function matchVariants(
  before: readonly Shape[],
  after: readonly Shape[],
  context: PairContext,
): Map<Shape, Shape> {
  const partners = new Map<Shape, Shape>();
  const single = (shapes: readonly Shape[]) => shapes.filter((shape) => !partners.has(shape));
  const join = (old: Shape, current: Shape) => partners.set(old, current).set(current, old);

  function matchBy(keyOf: (traits: Traits) => string | undefined, accept = (_old: Shape, _current: Shape) => true) {
    const waiting = new Map<string | undefined, Shape[]>();
    for (const shape of single(after)) memo(waiting, keyOf(shape.derived(traitsOf)), () => []).push(shape);
    waiting.delete(undefined);
    for (const old of single(before)) {
      const candidates = waiting.get(keyOf(old.derived(traitsOf))) ?? [];
      const index = candidates.findIndex((current) => accept(old, current));
      for (const current of index < 0 ? [] : candidates.splice(index, 1)) join(old, current);
    }
  }

  // Most unions differ only in what their references reach.
  if (before.length === after.length && before.every((old, index) => isWrittenAs(old, after[index]))) {
    for (const [index, old] of before.entries()) join(old, after[index] ?? old);
    return partners;
  }

  const areEquivalent = (old: Shape, current: Shape) =>
    context
      .decidingFirst(context.pairOfShapes(old, current, true), context.pairOfShapes(current, old, false))
      .every((pair) => context.fits(pair, false));

  matchBy(({ name, text }) => `${name} ${text}`);
  matchBy(({ name, outline }) => name && `${name} ${outline}`);
  matchBy(({ name }) => name);
  matchBy(({ outline }) => outline, areEquivalent);
  matchBy(({ tags }) => (tags.size > 0 ? [...tags].sort().join() : undefined));
  matchBy(({ title }) => title, sharesType);
  matchBy(({ outline }) => outline);

  const olds = single(before);
  const currents = single(after);
  if (olds.length * currents.length > MAX_LIKENESS_TESTS) return partners;
  const isOnlyChoice = before.length === 1 || after.length === 1;
  const candidates = olds.flatMap((old) =>
    currents.map((current) => ({ old, current, score: likeness(old, current) })),
  );
  for (const { old, current, score } of candidates.sort((first, second) => second.score - first.score)) {
    if (score >= (isOnlyChoice ? 0 : 0.5) && !partners.has(old) && !partners.has(current)) join(old, current);
  }
  return partners;
}

function isWrittenAs(old: Shape, current: Shape | undefined): boolean {
  if (current?.choices.length !== old.choices.length || current.declaredTypes !== old.declaredTypes) return false;
  return equalValues(
    (old.choices.at(-1) ?? old.conjuncts[0])?.value,
    (current.choices.at(-1) ?? current.conjuncts[0])?.value,
  );
}

export function haveSameName(first: Shape, second: Shape): boolean {
  const name = first.derived(nameOf);
  return name !== undefined && name === second.derived(nameOf);
}

function nameOf({ named }: Shape): string | undefined {
  return named && (named.key || named.file.name);
}

/** A variant in words: by its name, title or tag, else by what it holds. */
export function variantName(shape: Shape | undefined): string {
  if (!shape) return "a variant";
  const { name, title, tags } = shape.derived(traitsOf);
  const constant = shape.values?.size === 1 ? [...shape.values.keys()] : tags.values();
  const label = name ?? title ?? [...constant][0]?.replace(/^"|"$/g, "");
  if (label !== undefined) return `the variant ${quote(label)}`;
  const { required, declared } = propertiesOf(shape);
  const names = shape.types & OBJECT ? [...new Set([...required, ...declared])] : [];
  return `a variant ${names.length > 0 ? `with ${listed(names.map(quote), "and", 3)}` : `of ${typeNames(shape.types).join(" or ")}`}`;
}

function sharesType(first: Shape, second: Shape): boolean {
  return (first.types & second.types) !== 0;
}

/** From 0 to 1, or negative where the two cannot be one variant. */
function likeness(first: Shape, second: Shape): number {
  if (!sharesType(first, second)) return -1;
  const ours = first.derived(traitsOf);
  const theirs = second.derived(traitsOf);
  for (const [name, value] of ours.tags) if ((theirs.tags.get(name) ?? value) !== value) return -1;
  if (first.values && second.values && ![...first.values.keys()].some((key) => second.values?.has(key))) return -1;
  const smaller = Math.min(ours.features.size, theirs.features.size);
  if (smaller === 0) return 0.5;
  const shared = [...ours.features].filter((feature) => theirs.features.has(feature)).length;
  return (shared / smaller + shared / Math.max(ours.features.size, theirs.features.size)) / 2;
}

function traitsOf(shape: Shape): Traits {
  const own = shape.ownConjuncts;
  const features = new Set(shape.values?.keys());
  const tags = shape.derived(tagsOf);
  if (shape.types & OBJECT) {
    const { declared, required } = propertiesOf(shape);
    for (const name of required) features.add(`required ${name}`);
    for (const name of declared) features.add(`declared ${name}`);
  }
  const item = shape.types === ARRAY ? itemSchema(shape, 0).named : undefined;
  if (item) features.add(`items ${item.key}`);
  const title = own.map(({ fields }) => fields.title).find((text) => typeof text === "string");
  const outline = [shape.types, ...[...features].sort(), ...[...tags].sort()].join();
  const leaves = shape.choices.filter((choice) => !choice.fields.oneOf && !choice.fields.anyOf);
  const text = `${outline} ${JSON.stringify([...leaves, ...own.slice(1, 2)].map(({ value }) => value))}`;
  shape.reader.budget.spend(text.length >> 8);
  return { name: shape.derived(nameOf), title, tags, features, outline, text };
}
