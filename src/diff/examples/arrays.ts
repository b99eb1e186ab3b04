import { canonical } from "../json.js";
import { containsOf, itemSchema, prefixLength, uniqueItemsOf } from "../schema/items.js";
import { ITEMS, limitOf } from "../schema/limits.js";
import type { Shape } from "../schema/shape.js";
import { intersect, MAX_MEMBERS, type MemberValues, VARIETY } from "./member-values.js";
import { filter, first } from "./sequences.js";

/** Arrays to try: the shortest first, then those with lengths beside the counts of the shape and of the hints. */
export function* arraysFor(shape: Shape, hints: readonly Shape[], memberValues: MemberValues): Generator<unknown[]> {
  const counts = (source: Shape) => [
    limitOf(source, ITEMS, "min").value - 1,
    limitOf(source, ITEMS, "max").value + 1,
    prefixLength(source) + 1,
    ...containsOf(source).flatMap(({ min, max }) => [min, min - 1, max + 1]),
  ];
  const shortest = limitOf(shape, ITEMS, "min").value;
  const longest = limitOf(shape, ITEMS, "max").value;
  for (const length of new Set([shortest, ...[shape, ...hints].flatMap(counts), 1, 2])) {
    if (length >= shortest && length <= longest) yield* arraysOfLength(shape, length, hints, memberValues);
  }
}

export function* arraysOfLength(
  shape: Shape,
  length: number,
  hints: readonly Shape[],
  memberValues: MemberValues,
): Generator<unknown[]> {
  const base = length <= MAX_MEMBERS ? plainArray(shape, length, memberValues) : undefined;
  if (!base) return;
  yield base;
  if (length === 0) return;
  const last = itemSchema(shape, length - 1).shapes ?? [];
  const wanted = [shape, ...hints].flatMap(containsOf).flatMap(({ at }) => shape.reader.read(at).shapes ?? []);
  const itemHints = [...wanted, ...hints.flatMap((hint) => itemSchema(hint, length - 1).shapes ?? [])];
  const matching = last.flatMap((own) => wanted.map((other) => intersect(own, other)));
  for (const items of [memberValues.various(matching), memberValues.various(last, itemHints)]) {
    for (const item of first(items, VARIETY)) yield* [base.map(() => item), base.with(-1, item)];
  }
}

function plainArray(shape: Shape, length: number, memberValues: MemberValues): unknown[] | undefined {
  const items: unknown[] = [];
  const taken = new Set<string>();
  const isFree = (value: unknown) => !taken.has(canonical(value));
  for (let index = 0; index < length; index++) {
    const schema = itemSchema(shape, index);
    const simplest = memberValues.simplest(schema);
    const [item] = isFree(simplest) ? [simplest] : first(filter(memberValues.various(schema.shapes), isFree), 1);
    if (item === undefined) return undefined;
    items.push(item);
    if (uniqueItemsOf(shape)) taken.add(canonical(item));
  }
  return items;
}
