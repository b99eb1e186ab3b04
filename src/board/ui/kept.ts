import { useState } from "react";
import { useLocation } from "wouter";
import { useSession } from "../api/session.js";

const kept = new Map<string, unknown>();

/**
 * State that a view finds as it left it, until the page is loaded again. Whoever signs in next does not see it.
 * `name` must be its own within the view.
 */
export function useKept<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const key = `${useSession().token.id} ${useLocation()[0]} ${name}`;
  // Only this hook writes under the key, and with this type.
  const [value, setValue] = useState(() => (kept.has(key) ? (kept.get(key) as Value) : initial));
  function keep(next: Value): void {
    kept.set(key, next);
    setValue(next);
  }
  return [value, keep];
}
