import type { ReactNode } from "react";
import { type Described, useDescribed } from "../ui/fields.js";
import { FieldProblem } from "../ui/form.js";

export type Control = Described & { name: string };

interface Props {
  title: string;
  hint: string;
  name: string;
  children(control: Control): ReactNode;
}

/** A row with its words at the start, and its control at the end. */
export function Setting({ title, hint, name, children }: Props): ReactNode {
  const control = useDescribed(name);
  const { id } = control;
  return (
    <div className="row setting">
      <div className="grow">
        <label htmlFor={id}>{title}</label>
        <small id={`${id}-hint`}>{hint}</small>
        <FieldProblem of={name} id={`${id}-problem`} />
      </div>
      {children({ ...control, name })}
    </div>
  );
}
