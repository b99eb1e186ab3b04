import type { ReactNode } from "react";
import { AddInPlace, InPlace } from "./in-place.js";
import { Section } from "./page.js";

interface Row {
  key: string;
  text: string;
  icon?: ReactNode;
  shown: ReactNode;
  /** A row without these cannot be changed. */
  change?: { save(text: string): Promise<unknown>; remove(): Promise<unknown> };
}

interface ListProps {
  title: string;
  /** What one row is. */
  noun: string;
  editable: boolean;
  rows: Row[];
  add(text: string): Promise<unknown>;
  className?: string;
  children?: ReactNode;
}

/** A section of short texts that are added, reworded and removed in place. Empty, it shows only to who may add. */
export function EditableList({
  title,
  noun,
  editable,
  rows,
  add,
  className = "checklist",
  children,
}: ListProps): ReactNode {
  if (rows.length === 0 && !editable) return children;
  return (
    <Section title={title} count={rows.length}>
      <div className="stack tight">
        {rows.length > 0 && (
          <ul className={className}>
            {rows.map(({ key, text, icon, shown, change }) => (
              <li key={key}>
                <div className="row top">
                  {icon}
                  {change ? (
                    <InPlace
                      name="text"
                      label={noun}
                      required
                      editable={editable}
                      value={text}
                      type={text.includes("\n") ? "textarea" : "text"}
                      save={(typed = "") => change.save(typed)}
                      remove={change.remove}
                    >
                      {shown}
                    </InPlace>
                  ) : (
                    <div className="grow">{shown}</div>
                  )}
                </div>
              </li>
            ))}
          </ul>
        )}
        <AddInPlace name="text" label={noun} required editable={editable} save={(typed = "") => add(typed)} />
        {children}
      </div>
    </Section>
  );
}
