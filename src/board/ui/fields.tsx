import { type ComponentProps, type ReactNode, useId } from "react";
import { FieldProblem, useProblemOf } from "./form.js";

interface Labelled {
  label: string;
  hint?: string;
}

export type Described = { id: string; "aria-describedby": string; "aria-invalid"?: boolean };

/** Ties a control to its problem and its hint, whose ids are its own with `-problem` and `-hint`. */
export function useDescribed(name: string | undefined): Described {
  const id = useId();
  const isInvalid = useProblemOf(name) ? true : undefined;
  return { id, "aria-describedby": `${id}-problem ${id}-hint`, "aria-invalid": isInvalid };
}

function Field({
  label,
  hint,
  name,
  children,
}: Labelled & { name?: string; children(control: Described): ReactNode }): ReactNode {
  const control = useDescribed(name);
  const { id } = control;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children(control)}
      {name && <FieldProblem of={name} id={`${id}-problem`} />}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function TextField({ label, hint, ...input }: Labelled & ComponentProps<"input">): ReactNode {
  return (
    <Field label={label} hint={hint} name={input.name}>
      {(control) => <input autoComplete="off" {...control} {...input} />}
    </Field>
  );
}

export function TextArea({ label, hint, ...area }: Labelled & ComponentProps<"textarea">): ReactNode {
  return (
    <Field label={label} hint={hint} name={area.name}>
      {(control) => <textarea rows={3} {...control} {...area} />}
    </Field>
  );
}

export function SelectField({ label, hint, ...select }: Labelled & ComponentProps<"select">): ReactNode {
  return (
    <Field label={label} hint={hint} name={select.name}>
      {(control) => <select {...control} {...select} />}
    </Field>
  );
}

/** Labels by value. */
export function Options({ of }: { of: Record<string, string> }): ReactNode {
  return Object.entries(of).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

export function titlesById(entities: { id: string; title: string }[] = []): Record<string, string> {
  return Object.fromEntries(entities.map(({ id, title }) => [id, title]));
}
