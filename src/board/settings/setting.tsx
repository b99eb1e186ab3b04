import { type ReactNode, useId } from "react";
import { FieldProblem, useProblemOf } from "../ui/form.js";

export interface Control {
  id: string;
  name: string;
  "aria-describedby": string;
  "aria-invalid"?: boolean;
}

interface Props {
  title: string;
  hint: string;
  name: string;
  children(control: Control): ReactNode;
}

/** A row with its words at the start, and its control at the end. */
export function Setting({ title, hint, name, children }: Props): ReactNode {
  const id = useId();
  const problem = useProblemOf(name);
  return (
    <div className="row setting">
      <div className="grow">
        <label htmlFor={id}>{title}</label>
        <small id={`${id}-hint`}>{hint}</small>
        <FieldProblem of={name} id={`${id}-problem`} />
      </div>
      {children({
        id,
        name,
        "aria-describedby": `${id}-problem ${id}-hint`,
        "aria-invalid": problem ? true : undefined,
      })}
    </div>
  );
}
