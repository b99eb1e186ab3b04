import "./prose.css";
import { lazy, type ReactNode, Suspense } from "react";
import { Boundary } from "./boundary.js";

const Markdown = lazy(() => import("./markdown.js"));

/** Text from an agent, as Markdown. It shows plain until the parser has loaded, or if that fails. */
export function Prose({ text, aside }: { text?: string; aside?: boolean }): ReactNode {
  if (!text) return null;
  const plain = <p className="verbatim">{text}</p>;
  return (
    <div className={aside ? "prose muted" : "prose"}>
      <Boundary resetOn={text} fallback={plain}>
        <Suspense fallback={plain}>
          <Markdown text={text} />
        </Suspense>
      </Boundary>
    </div>
  );
}
