import "./changes.css";
import type { ReactNode } from "react";
import type { Severity, ShownChange, Summary } from "../api/types.js";
import { keyed } from "../ui/keyed.js";
import { Badge, type Tone } from "../ui/marks.js";
import { figure } from "../words.js";
import { byOperation, type OperationGroup, SEVERITIES } from "./group-changes.js";

const LOOKS: Record<Severity, { title: string; tone: Tone }> = {
  breaking: { title: "Breaking", tone: "danger" },
  warning: { title: "Warnings", tone: "warning" },
  info: { title: "Safe", tone: "success" },
};

const ONE_LINE = 100;

function json(value: unknown): string {
  const compact = JSON.stringify(value);
  return compact.length <= ONE_LINE ? compact : JSON.stringify(value, null, 2);
}

function Change({ change }: { change: ShownChange }): ReactNode {
  const { message, code, direction, file, path, before, after, example } = change;
  return (
    <li className="stack tight">
      <p>{message}</p>
      <code className="muted">{[code, direction, `${file ?? ""}${path}`].filter(Boolean).join(" · ")}</code>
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
    </li>
  );
}

function Operation({ group: { operations, more, changes } }: { group: OperationGroup }): ReactNode {
  return (
    <ul className="rows">
      {operations.length > 0 && (
        <li className="row wrap operations">
          {operations.map((operation) => (
            <code key={operation}>{operation}</code>
          ))}
          {more > 0 && <small>and {figure(more)} more</small>}
        </li>
      )}
      {keyed(changes).map(([key, change]) => (
        <Change key={key} change={change} />
      ))}
    </ul>
  );
}

/** `summary` counts every change, also those that are not in `changes`. */
export function ChangeList({ changes, summary }: { changes: ShownChange[]; summary: Summary }): ReactNode {
  return SEVERITIES.map((severity) => {
    const groups = byOperation(changes.filter((change) => change.severity === severity));
    const { title, tone } = LOOKS[severity];
    return (
      groups.length > 0 && (
        <details key={severity} className="severity" open>
          <summary>
            <Badge tone={tone}>
              {title} · {figure(summary[severity])}
            </Badge>
          </summary>
          <div className="stack">
            {keyed(groups).map(([key, group]) => (
              <Operation key={key} group={group} />
            ))}
          </div>
        </details>
      )
    );
  });
}
