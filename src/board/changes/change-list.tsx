import "./changes.css";
import type { ReactNode } from "react";
import type { Severity, ShownChange, Summary } from "../api/types.js";
import { keyed } from "../ui/keyed.js";
import { Badge, type Tone } from "../ui/marks.js";
import { figure } from "../words.js";
import { Change } from "./change.js";
import { byOperation, type OperationGroup } from "./group-changes.js";
import { type Sides, versionOf } from "./source.js";

type Shelf = Severity | "excused";

const SHELVES: { shelf: Shelf; title: string; tone: Tone }[] = [
  { shelf: "breaking", title: "Breaking", tone: "danger" },
  { shelf: "warning", title: "Warnings", tone: "warning" },
  { shelf: "excused", title: "Excused by the policy", tone: "accent" },
  { shelf: "info", title: "Safe", tone: "success" },
];

const shelfOf = ({ excusedBy, severity }: ShownChange): Shelf => (excusedBy ? "excused" : severity);

interface Context {
  sides: Sides;
  /** For the changes that name none. */
  document: string;
  /** Whether changes to several documents stand side by side. */
  namesDocuments?: boolean;
  actionFor?(change: ShownChange): ReactNode;
  onPickOperation?(operation: string): void;
}

function Operation({ group, context }: { group: OperationGroup; context: Context }): ReactNode {
  const { operations, more, changes } = group;
  const { sides, document, namesDocuments, actionFor, onPickOperation } = context;
  return (
    <ul className="rows">
      {(operations.length > 0 || namesDocuments) && (
        <li className="row wrap operations">
          {operations.map((operation) =>
            onPickOperation ? (
              <button key={operation} type="button" title="Show only this" onClick={() => onPickOperation(operation)}>
                <code>{operation}</code>
              </button>
            ) : (
              <code key={operation}>{operation}</code>
            ),
          )}
          {more > 0 && <small>and {figure(more)} more</small>}
          {namesDocuments && <small className="actions">{group.document}</small>}
        </li>
      )}
      {keyed(changes).map(([key, change]) => (
        <Change
          key={`${key} ${change.fingerprint}`}
          change={change}
          version={versionOf(change, document, sides)}
          action={actionFor?.(change)}
        />
      ))}
    </ul>
  );
}

/** `summary` also counts the changes that are not in `changes`. To it, an excused change is a safe one. */
export function ChangeList(props: Context & { changes: ShownChange[]; summary?: Summary }): ReactNode {
  const { changes, summary, ...context } = props;
  const excused = changes.filter(({ excusedBy }) => excusedBy).length;
  const totals = summary && { ...summary, excused, info: summary.info - excused };
  return SHELVES.map(({ shelf, title, tone }) => {
    const own = changes.filter((change) => shelfOf(change) === shelf);
    return (
      own.length > 0 && (
        <details key={shelf} className="severity" open>
          <summary>
            <Badge tone={tone}>
              {title} · {figure(totals?.[shelf] ?? own.length)}
            </Badge>
          </summary>
          <div className="stack">
            {keyed(byOperation(own)).map(([key, group]) => (
              <Operation key={key} group={group} context={context} />
            ))}
          </div>
        </details>
      )
    );
  });
}
