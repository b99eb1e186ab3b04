import { useState } from "react";
import { useLocation } from "wouter";

const kept = new Map<string, unknown>();

/** State that a view finds as it left it, until the page is loaded again. `name` must be its own within the view. */
export function useKept<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const key = `${useLocation()[0]} ${name}`;
  // Only this hook writes under the key, and with this type.
  const [value, setValue] = useState(() => (kept.has(key) ? (kept.get(key) as Value) : initial));
  function keep(next: Value): void {
    kept.set(key, next);
    setValue(next);
  }
  return [value, keep];
}
