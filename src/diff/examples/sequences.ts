// Node 20 has no iterator helpers.

export function* first<Item>(items: Iterable<Item>, count: number): Generator<Item> {
  let left = count;
  for (const item of items) {
    yield item;
    if (--left <= 0) return;
  }
}

export function* filter<Item>(items: Iterable<Item>, keep: (item: Item) => unknown): Generator<Item> {
  for (const item of items) if (keep(item)) yield item;
}
