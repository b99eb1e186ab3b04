export function keysOf(pointer: string): string[] {
  const tokens = pointer.split("/").slice(1);
  return tokens.map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function pointerTo(keys: readonly PropertyKey[]): string {
  return keys.map((key) => `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

/** Follows a JSON Pointer as far as it leads, and names the key that was not there. */
export function followPointer(document: unknown, pointer: string): { value: unknown; missing?: string } {
  let value = document;
  for (const key of keysOf(pointer)) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return { value, missing: key };
    value = Reflect.get(value, key);
  }
  return { value };
}

/** A place as a person writes it: `epics[0].tickets[2].title`. */
export function placeName(keys: readonly PropertyKey[]): string {
  return keys
    .map((key, index) => (typeof key === "number" ? `[${key}]` : `${index > 0 ? "." : ""}${String(key)}`))
    .join("");
}
