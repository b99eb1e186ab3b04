import {
  type ComponentProps,
  createContext,
  type FormEvent,
  type KeyboardEvent,
  type ReactNode,
  use,
  useState,
} from "react";
import { explain, type Problem } from "../api/explain.js";
import { useAction } from "../api/use-tool.js";
import { checkFields, controlsOf, type Placed, place } from "./form-problems.js";

/** A field's trimmed text; undefined where it is blank. */
export type Typed = (name: string) => string | undefined;

export interface FormAction<Result> {
  run(typed: Typed, form: FormData): Promise<Result>;
  /** Once the screen shows the effect. */
  onDone?(result: Result, form: HTMLFormElement): void;
  /** The field for each argument that the server knows by another name. */
  aliases?: Record<string, string>;
}

const FormContext = createContext<{ problems: Placed; isPending: boolean }>({ problems: {}, isPending: false });

function submitOnModEnter(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.currentTarget.requestSubmit();
}

/** A form that writes. What is wrong shows beside its field, and otherwise in its `FormFailure`. */
export function ActionForm<Result>({
  run,
  onDone,
  aliases,
  children,
  ...rest
}: FormAction<Result> & ComponentProps<"form">): ReactNode {
  const [problems, setProblems] = useState<Placed>({});
  const action = useAction((form: FormData) => run((name) => form.get(name)?.toString().trim() || undefined, form));

  function show(found: Problem[], form: HTMLFormElement): void {
    const placed = place(found, form, aliases);
    setProblems(placed);
    const first = controlsOf(form).find(({ name }) => placed[name]);
    first?.closest("details")?.setAttribute("open", "");
    first?.focus();
  }

  function onSubmit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = event.currentTarget;
    if (action.isPending) return;
    const blank = checkFields(form);
    show(blank, form);
    if (blank.length > 0) return;
    const { nativeEvent } = event;
    action.mutate(new FormData(form, nativeEvent instanceof SubmitEvent ? nativeEvent.submitter : null), {
      onSuccess: (result) => onDone?.(result, form),
      onError: (error) => show(explain(error), form),
    });
  }

  function onChange({ target }: FormEvent): void {
    const name = target instanceof Element && target.getAttribute("name");
    if (name && problems[name]) setProblems({ ...problems, [name]: "" });
  }

  return (
    <form noValidate onKeyDown={submitOnModEnter} {...rest} onSubmit={onSubmit} onChange={onChange}>
      <FormContext value={{ problems, isPending: action.isPending }}>{children}</FormContext>
    </form>
  );
}

export function useProblemOf(name: string | undefined): string | undefined {
  const { problems } = use(FormContext);
  return (name && problems[name]) || undefined;
}

/** The place for one field's problem. A labelled field has its own. */
export function FieldProblem({ of, id }: { of: string; id?: string }): ReactNode {
  const problem = useProblemOf(of);
  return (
    <small id={id} className="field-problem" data-problem-of={of} role={problem && "alert"}>
      {problem}
    </small>
  );
}

/** The place for what is wrong with no one field. */
export function FormFailure(): ReactNode {
  const text = use(FormContext).problems[""];
  if (!text) return null;
  return (
    <div className="notice danger" role="alert">
      <p>{text}</p>
    </div>
  );
}

export function SubmitButton({
  look = "primary",
  ...button
}: { look?: "primary" | "danger" | "plain" } & ComponentProps<"button">): ReactNode {
  return <button type="submit" className={`button ${look}`} aria-busy={use(FormContext).isPending} {...button} />;
}
