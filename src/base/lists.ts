export function unique<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

/** Keeps the last item of each key, in the place of the first. */
export function latestBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** Cuts a list into runs that weigh at most `most`. An item that weighs more by itself is a run of its own. */
export function byWeight<Item>(items: readonly Item[], most: number, weightOf: (item: Item) => number): Item[][] {
  const runs: Item[][] = [];
  let weight = Number.POSITIVE_INFINITY;
  for (const item of items) {
    weight += weightOf(item);
    if (weight > most) {
      runs.push([]);
      weight = weightOf(item);
    }
    runs.at(-1)?.push(item);
  }
  return runs;
}
