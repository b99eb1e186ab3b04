import { useEffect, useEffectEvent } from "react";

const PAUSE_MS = 200;

/** Calls `onPause` once `text` has stood still for a moment. While it is undefined, nobody is typing. */
export function useTypingPause(text: string | undefined, onPause: (text: string) => void): void {
  const notify = useEffectEvent(onPause);
  useEffect(() => {
    if (text === undefined) return;
    const timer = setTimeout(() => notify(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
}
