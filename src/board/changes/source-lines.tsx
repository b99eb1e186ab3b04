import "./changes.css";
import type { ReactNode, Ref } from "react";

interface Props {
  lines: string[];
  /** Numbered from 1, and both shown. */
  first: number;
  last: number;
  marked?: { line: number; column?: number; ref?: Ref<HTMLDivElement> };
  /** A minified file is one line of megabytes, so each is cut to this many characters. */
  width: number;
}

function cut(text: string, width: number, column = 1): string {
  if (text.length <= width) return text;
  const start = Math.max(0, column - 1 - width / 4);
  return `${start > 0 ? "…" : ""}${text.slice(start, start + width)}${start + width < text.length ? "…" : ""}`;
}

export function SourceLines({ lines, first, last, marked, width }: Props): ReactNode {
  const start = Math.max(1, first);
  return (
    <div className="source">
      {lines.slice(start - 1, last).map((text, index) => {
        const number = start + index;
        return number === marked?.line ? (
          <div key={number} data-line={number} aria-current="location" ref={marked.ref}>
            <code>{cut(text, width, marked.column)}</code>
          </div>
        ) : (
          <div key={number} data-line={number}>
            <code>{cut(text, width)}</code>
          </div>
        );
      })}
    </div>
  );
}
