import { useEffect } from "react";
import { useLocation } from "wouter";

/** `g`, then one of these. */
const PLACES = new Map([
  ["o", "/"],
  ["a", "/activity"],
  ["f", "/feedback"],
  ["w", "/workspace"],
  ["c", "/connect"],
  ["s", "/settings"],
]);

export function useShortcuts(): void {
  const [, navigate] = useLocation();
  useEffect(() => {
    let previous = "";
    function onKeyDown(event: KeyboardEvent): void {
      const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
      if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      const place = previous === "g" ? PLACES.get(event.key) : undefined;
      previous = event.key;
      if (place) navigate(place);
      if (event.key !== "/") return;
      event.preventDefault();
      const search = document.querySelector<HTMLInputElement>("input[name=q]");
      if (search) search.focus();
      else navigate("/search");
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [navigate]);
}
