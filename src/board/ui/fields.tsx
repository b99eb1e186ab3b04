import { type ComponentProps, type ReactNode, useId } from "react";

interface Labelled {
  label: string;
  hint?: string;
}

type Described = { id: string; "aria-describedby"?: string };

function Field({ label, hint, children }: Labelled & { children(control: Described): ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function TextField({ label, hint, ...input }: Labelled & ComponentProps<"input">): ReactNode {
  return <Field {...{ label, hint }}>{(control) => <input autoComplete="off" {...control} {...input} />}</Field>;
}

export function TextArea({ label, hint, ...area }: Labelled & ComponentProps<"textarea">): ReactNode {
  return <Field {...{ label, hint }}>{(control) => <textarea rows={3} {...control} {...area} />}</Field>;
}

export function SelectField({ label, hint, ...select }: Labelled & ComponentProps<"select">): ReactNode {
  return <Field {...{ label, hint }}>{(control) => <select {...control} {...select} />}</Field>;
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
