/** The map's value for the key, made and stored at first use. */
export function memo<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known as Value;
  const value = make();
  map.set(key, value);
  return value;
}

/** The same for a pair of keys. */
export class PairMemo<Key, Value> {
  readonly #rows = new Map<Key, Map<Key, Value>>();

  get(first: Key, second: Key, make: () => Value): Value {
    const row = memo(this.#rows, first, () => new Map<Key, Value>());
    return memo(row, second, make);
  }
}
