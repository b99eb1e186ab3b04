import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { inProject } from "../api/project.js";
import type { ShownChange } from "../api/types.js";
import { filePath } from "../paths.js";
import { Loaded } from "../ui/loaded.js";
import { useSourceLines, type Version } from "./source.js";
import { SourceLines } from "./source-lines.js";

const ONE_LINE = 100;

function json(value: unknown): string {
  const compact = JSON.stringify(value);
  return compact.length <= ONE_LINE ? compact : JSON.stringify(value, null, 2);
}

/** The whole file opens in another tab, so that a dialog around this keeps what was typed. */
function Excerpt({ version, line, column }: { version: Version; line: number; column?: number }): ReactNode {
  const { revision, ticket } = version;
  return (
    <div className="stack tight">
      <Loaded query={useSourceLines(version)}>
        {(lines) => (
          <SourceLines lines={lines} first={line - 3} last={line + 6} marked={{ line, column }} width={240} />
        )}
      </Loaded>
      <small>
        {ticket ? `As #${ticket} proposes it` : `In revision ${revision}`} ·{" "}
        <a href={inProject(filePath({ ...version, line }))} target="_blank" rel="noreferrer">
          Open the file
        </a>
      </small>
    </div>
  );
}

export function Change(props: { change: ShownChange; version: Version; action?: ReactNode }): ReactNode {
  const { change, version, action } = props;
  const { message, code, direction, path, line, column, before, after, example, excusedBy, fingerprint } = change;
  const [showsSource, setShowsSource] = useState(false);
  return (
    <li className="change stack tight">
      <div className="row top">
        <p className="grow">{message}</p>
        {action}
      </div>
      {excusedBy && <p className="muted">Excused by {excusedBy}</p>}
      {before !== undefined && after !== undefined && (
        <code>
          <del>{json(before)}</del> → <ins>{json(after)}</ins>
        </code>
      )}
      {example && (
        <figure className="stack tight">
          <figcaption>
            <small>{example.validIn === "before" ? "Valid before, refused now" : "Valid now, unexpected before"}</small>
          </figcaption>
          <pre>{json(example.value)}</pre>
        </figure>
      )}
      <div className="row wrap">
        {line === undefined ? (
          <code className="muted">{version.path + (path && `#${path}`)}</code>
        ) : (
          <button
            type="button"
            className="place"
            aria-expanded={showsSource}
            onClick={() => setShowsSource(!showsSource)}
          >
            {showsSource ? <ChevronDown /> : <ChevronRight />}
            <code>{`${version.path}:${line}`}</code>
          </button>
        )}
        <code className="muted">{[code, direction, fingerprint].filter(Boolean).join(" · ")}</code>
      </div>
      {showsSource && line !== undefined && <Excerpt version={version} line={line} column={column} />}
    </li>
  );
}
