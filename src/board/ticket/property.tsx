// The rows of a ticket's properties.
import type { ReactNode } from "react";
import { useAction } from "../api/use-tool.js";
import { Options } from "../ui/fields.js";
import { Failure } from "../ui/loaded.js";

export function Property({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <>
      <dt className="muted">{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

interface ChoiceProps {
  label: string;
  value: string;
  of: Record<string, string>;
  icon?: ReactNode;
  editable: boolean;
  save(value: string): Promise<unknown>;
}

/** A choice is saved as soon as it is made. */
export function Choice({ label, value, of, icon, editable, save }: ChoiceProps): ReactNode {
  const change = useAction(save);
  return (
    <Property name={label}>
      <div className="row">
        {icon}
        {editable ? (
          <select
            aria-label={label}
            title={of[value]}
            value={change.isPending ? change.variables : value}
            onChange={(event) => change.mutate(event.target.value)}
          >
            <Options of={of} />
          </select>
        ) : (
          of[value]
        )}
      </div>
      <Failure error={change.error} />
    </Property>
  );
}
