import { useEffect, useEffectEvent, useRef } from "react";
import { useLocation } from "wouter";
import { useNewTicket } from "../ticket/use-new-ticket.js";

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
  const newTicket = useNewTicket();
  const previous = useRef("");

  function search(): void {
    const field = document.querySelector<HTMLInputElement>("input[name=q]");
    if (field) field.focus();
    else navigate("/search");
  }

  function actionOf(key: string): (() => void) | undefined {
    const place = previous.current === "g" ? PLACES.get(key) : undefined;
    if (place) return () => navigate(place);
    if (key === "c") return newTicket;
    return key === "/" ? search : undefined;
  }

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select");
    if (isTyping || document.querySelector("dialog[open]") || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = actionOf(event.key);
    previous.current = event.key;
    if (!action) return;
    // Or the key would be typed into the field that the action focuses.
    event.preventDefault();
    action();
  });
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}
