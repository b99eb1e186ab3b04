import { createContext, type FormEvent, type ReactNode, use, useId, useState } from "react";
import { useLocation } from "wouter";
import { useAction } from "../api/use-tool.js";
import { Failure } from "./loaded.js";

const DialogContext = createContext<(dialog: ReactNode) => void>(() => undefined);

/**
 * A dialog lives here, with the props that it was opened with. So a live update neither takes away what is being
 * typed nor changes what is being approved.
 */
export function DialogHost({ children }: { children: ReactNode }): ReactNode {
  const [path] = useLocation();
  const [opened, setOpened] = useState<{ dialog: ReactNode; path: string }>();
  if (opened && opened.path !== path) setOpened(undefined);
  return (
    <DialogContext value={(dialog) => setOpened({ dialog, path })}>
      {children}
      {opened?.dialog}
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

/** A field's trimmed text; undefined where it is blank. */
export type Typed = (name: string) => string | undefined;

interface ActionDialogProps {
  title: string;
  submit: string;
  danger?: boolean;
  run(typed: Typed, form: FormData): Promise<unknown>;
  children: ReactNode;
}

function showModal(dialog: HTMLDialogElement | null): void {
  if (dialog && !dialog.open) dialog.showModal();
}

/** A form that closes when its action succeeds, and otherwise shows the server's message over what was typed. */
export function ActionDialog({ title, submit, danger, run, children }: ActionDialogProps): ReactNode {
  const [id, open] = [useId(), useOpenDialog()];
  const action = useAction((form: FormData) => run((name) => form.get(name)?.toString().trim() || undefined, form));

  function onSubmit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const dialog = event.currentTarget.closest("dialog");
    if (!action.isPending) action.mutate(new FormData(event.currentTarget), { onSuccess: () => dialog?.close() });
  }

  return (
    <dialog ref={showModal} aria-labelledby={id} onClose={() => open(null)}>
      <form onSubmit={onSubmit}>
        <h2 id={id}>{title}</h2>
        <div className="dialog-body stack">{children}</div>
        <Failure error={action.error} />
        <div className="actions">
          <button type="button" className="button" onClick={(event) => event.currentTarget.closest("dialog")?.close()}>
            Cancel
          </button>
          <button type="submit" className={`button ${danger ? "danger" : "primary"}`} aria-busy={action.isPending}>
            {submit}
          </button>
        </div>
      </form>
    </dialog>
  );
}
