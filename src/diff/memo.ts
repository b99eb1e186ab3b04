/** The map's value for the key, made and stored at first use. */
export function memo<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known as Value;
  const value = make();
  map.set(key, value);
  return value;
}

function newMap<Key, Value>(): Map<Key, Value> {
  return new Map();
}

/** The same for a pair of keys. */
export class PairMemo<Key, Value> {
  readonly #rows = new Map<Key, Map<Key, Value>>();

  get(first: Key, second: Key, make: () => Value): Value {
    return memo(memo(this.#rows, first, newMap<Key, Value>), second, make);
  }
}
