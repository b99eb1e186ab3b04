/** A Map or a WeakMap. */
interface Store<Key, Value> {
  get(key: Key): Value | undefined;
  has(key: Key): boolean;
  set(key: Key, value: Value): unknown;
}

/** The map's value for the key, made and stored at first use. */
export function memo<Key, Value>(map: Store<Key, Value>, key: Key, make: () => Value): Value {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known as Value;
  const value = make();
  map.set(key, value);
  return value;
}

/** The same for a pair of keys. Most first keys meet only one second key, and for those no second map is made. */
export class PairMemo<Key, Value> {
  readonly #rows = new Map<Key, { second: Key; value: Value; others: Map<Key, Value> | undefined }>();

  get(first: Key, second: Key, make: () => Value): Value {
    const row = this.#rows.get(first);
    if (!row) {
      const value = make();
      this.#rows.set(first, { second, value, others: undefined });
      return value;
    }
    if (row.second === second) return row.value;
    row.others ??= new Map();
    return memo(row.others, second, make);
  }
}
