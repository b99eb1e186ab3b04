import type { Place } from "../document/place.js";
import { canonical, isObject, type JsonObject } from "../json.js";
import { memo } from "../memo.js";

/** Lists whose order means nothing. */
export const UNORDERED_LISTS: ReadonlySet<string> = new Set(
  "allOf anyOf oneOf enum required type parameters servers security tools".split(" "),
);

/** Ways to tell an item from its siblings, from the one that the fewest edits disturb. */
const LABELS: ((item: JsonObject) => unknown)[] = [
  ({ $ref, in: location, name, url, const: constant, type }) => [$ref, location, name, url, constant, type],
  ({ properties, enum: values }) => [values, constantsOf(properties)],
  ({ title }) => title,
  ({ properties, required }) => [Object.keys(isObject(properties) ? properties : {}).sort(), required],
];

const labelsByList = new WeakMap<Place, string[]>();

/**
 * A place's address in words that survive tidying: an item of an unordered list goes by what it is, not by its index,
 * and a file by its path from the root document, so that a checkout and a workspace agree.
 */
export function stablePath(place: Place): string[] {
  const { name, document } = place.file;
  return [name ? document.fromRoot(name) : "", ...place.steps.map(labelOf)];
}

/** The same place under another root; or, where that has none, the nearest one around it. */
export function nearestIn(root: Place, place: Place): { nearest: Place; isExact: boolean } {
  let nearest = root;
  for (const step of place.steps) {
    const key = isUnordered(nearest) ? `${labelsIn(nearest).indexOf(labelOf(step))}` : step.key;
    if (!nearest.at(key).exists) return { nearest, isExact: false };
    nearest = nearest.at(key);
  }
  return { nearest, isExact: true };
}

function labelOf({ parent, key }: Place): string {
  return (parent && isUnordered(parent) && labelsIn(parent)[Number(key)]) || key;
}

function isUnordered({ key, value }: Place): boolean {
  return UNORDERED_LISTS.has(key) && Array.isArray(value);
}

function labelsIn(list: Place): string[] {
  return memo(labelsByList, list, () => labelsOf(list.value as unknown[]));
}

/** For each item, the first label that no sibling shares; else its index. */
function labelsOf(items: unknown[]): string[] {
  const labels: (string | undefined)[] = items.map(() => undefined);
  for (const describe of LABELS) {
    if (!labels.includes(undefined)) break;
    const candidates = items.map((item) => canonical(isObject(item) ? describe(item) : item));
    const counts = new Map<string, number>();
    for (const label of candidates) counts.set(label, (counts.get(label) ?? 0) + 1);
    for (const [index, label] of candidates.entries()) if (counts.get(label) === 1) labels[index] ??= label;
  }
  return labels.map((label, index) => label ?? `${index}`);
}

function constantsOf(properties: unknown): JsonObject {
  const constants = Object.entries(isObject(properties) ? properties : {}).flatMap(([name, schema]) => {
    const values = isObject(schema) && ("const" in schema ? [schema.const] : schema.enum);
    return Array.isArray(values) && values.length === 1 ? [[name, values[0]]] : [];
  });
  return Object.fromEntries(constants);
}
