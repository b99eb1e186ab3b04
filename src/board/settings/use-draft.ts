import { useLayoutEffect, useRef, useState } from "react";
import { useKept } from "../ui/kept.js";

export interface Unsaved<Draft> {
  /** Undefined while nothing is edited. */
  value?: Draft;
  hasSaved: boolean;
  /** For the form. It changes on a discard, so that the form's problems go too. */
  key: number;
  edit(draft: Draft): void;
  /** If more was edited during the save, `madeSince` says what of it is still to save. */
  saved(sent: Draft, madeSince: (sent: Draft, now: Draft) => Draft): void;
  discard(): void;
}

/** A form's edits until they are saved. They outlast a look at another page. */
export function useDraft<Draft>(): Unsaved<Draft> {
  const [value, keep] = useKept<Draft | undefined>("draft", undefined);
  const [hasSaved, setSaved] = useState(false);
  const [key, setKey] = useState(0);
  const latest = useRef(value);
  useLayoutEffect(() => {
    latest.current = value;
  });
  return {
    value,
    hasSaved,
    key,
    edit: keep,
    saved(sent, madeSince) {
      const now = latest.current;
      keep(now === undefined || now === sent ? undefined : madeSince(sent, now));
      setSaved(true);
    },
    discard() {
      keep(undefined);
      setSaved(false);
      setKey(key + 1);
    },
  };
}
