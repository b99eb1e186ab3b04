import { Check, Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";

export function Copyable({ label, text }: { label: string; text: string }): ReactNode {
  const block = useRef<HTMLPreElement>(null);
  const [outcome, setOutcome] = useState<"Copied" | "Selected">();

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      // A page served over plain HTTP has no clipboard, so the text is left ready for Ctrl+C.
      if (block.current) getSelection()?.selectAllChildren(block.current);
      setOutcome("Selected");
    }
  }

  return (
    <figure className="copyable">
      <figcaption>
        <code className="truncate">{label}</code>
        <button type="button" className="button quiet" onClick={copy} onBlur={() => setOutcome(undefined)}>
          {outcome ? <Check /> : <Copy />}
          <span aria-live="polite">{outcome ?? "Copy"}</span>
        </button>
      </figcaption>
      <pre ref={block}>{text}</pre>
    </figure>
  );
}
