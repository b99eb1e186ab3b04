import {
  createContext,
  Fragment,
  type ReactNode,
  type SyntheticEvent,
  use,
  useEffect,
  useId,
  useRef,
  useState,
} from "react";
import { useLocation } from "wouter";
import { isStale } from "../api/request.js";
import { ActionForm, type FormAction, FormFailure, SubmitButton, type Typed } from "./form.js";

const DialogContext = createContext<(dialog: ReactNode) => void>(() => undefined);

/**
 * A dialog lives here, with the props that it was opened with. So a live update neither takes away what is being
 * typed nor changes what is being approved.
 */
export function DialogHost({ children }: { children: ReactNode }): ReactNode {
  const [path] = useLocation();
  const [opened, setOpened] = useState<{ dialog: ReactNode; path: string; key: number }>();
  if (opened && opened.path !== path) setOpened(undefined);
  return (
    <DialogContext value={(dialog) => setOpened({ dialog, path, key: performance.now() })}>
      {children}
      <Fragment key={opened?.key}>{opened?.dialog}</Fragment>
    </DialogContext>
  );
}

export function useOpenDialog(): (dialog: ReactNode) => void {
  return use(DialogContext);
}

export function DialogButton(props: { dialog: ReactNode; look?: "primary" | "quiet"; children: ReactNode }): ReactNode {
  const open = useOpenDialog();
  return (
    <button type="button" className={`button ${props.look ?? ""}`} onClick={() => open(props.dialog)}>
      {props.children}
    </button>
  );
}

interface ActionDialogProps<Result> extends FormAction<Result> {
  title: string;
  submit: string;
  danger?: boolean;
  /** From `useSubject`. It is called when the server says that the dialog's subject has changed. */
  refresh?(): Promise<boolean>;
  children: ReactNode;
}

const CHANGED = "This changed while you had it open, so nothing was done. It is now shown as it stands: decide again.";
const SETTLED = "This was settled while you had it open, so nothing was done.";

/** What a dialog decides on: as it was when it opened, until a refusal. `read` gives undefined once it is settled. */
export function useSubject<Subject>(
  opened: Subject,
  read: () => Promise<Subject | undefined>,
): [subject: Subject, refresh: () => Promise<boolean>] {
  const [subject, setSubject] = useState(opened);
  async function refresh(): Promise<boolean> {
    const current = await read();
    if (current !== undefined) setSubject(current);
    return current !== undefined;
  }
  return [subject, refresh];
}

function showModal(dialog: HTMLDialogElement | null): void {
  if (dialog && !dialog.open) dialog.showModal();
}

/** A form that closes when its action succeeds. Nothing that was typed is lost to a refusal, Esc or a stray click. */
export function ActionDialog<Result>(props: ActionDialogProps<Result>): ReactNode {
  const { title, submit, danger, run, onDone, aliases, refresh, children } = props;
  const id = useId();
  const open = useOpenDialog();
  const dialog = useRef<HTMLDialogElement>(null);
  const [isFilled, setFilled] = useState(false);
  const [isAsking, setAsking] = useState(false);
  useEffect(() => showModal(dialog.current), []);
  const close = (): void => dialog.current?.close();

  async function runOrRefresh(typed: Typed, form: FormData): Promise<Result> {
    try {
      return await run(typed, form);
    } catch (error) {
      if (!refresh || !isStale(error)) throw error;
      throw new Error((await refresh()) ? CHANGED : SETTLED, { cause: error });
    }
  }

  function leave(event: SyntheticEvent): void {
    if (event.defaultPrevented) return;
    event.preventDefault();
    if (isFilled) setAsking(!isAsking);
    else close();
  }

  return (
    <dialog
      ref={dialog}
      aria-labelledby={id}
      onClose={() => open(null)}
      // A browser lets a page refuse only every other `cancel`, so Esc is caught as a key.
      onKeyDown={(event) => event.key === "Escape" && leave(event)}
      onCancel={(event) => event.target === event.currentTarget && leave(event)}
      onMouseDown={(event) => event.target === event.currentTarget && leave(event)}
      onInput={() => {
        setFilled(true);
        setAsking(false);
      }}
    >
      <ActionForm
        run={runOrRefresh}
        aliases={aliases}
        onDone={(result, form) => {
          close();
          onDone?.(result, form);
        }}
      >
        <h2 id={id}>{title}</h2>
        <div className="dialog-body stack">{children}</div>
        <FormFailure />
        {isAsking && (
          <div className="notice warning" role="alert">
            <p>Discard what you have typed?</p>
            <button type="button" className="button" onClick={close}>
              Discard
            </button>
            <button type="button" className="button" onClick={() => setAsking(false)}>
              Keep editing
            </button>
          </div>
        )}
        <div className="actions">
          {!isAsking && (
            <button type="button" className="button" onClick={close}>
              Cancel
            </button>
          )}
          <SubmitButton look={danger ? "danger" : "primary"}>{submit}</SubmitButton>
        </div>
      </ActionForm>
    </dialog>
  );
}
