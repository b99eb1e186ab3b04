// A value that is edited where it stands.
import "./in-place.css";
import { Pencil, Plus } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { ActionForm, FieldProblem, FormFailure, SubmitButton, type Typed } from "./form.js";

interface Edit {
  /** The server's name for the field, and a person's. */
  name: string;
  label: string;
  value?: string;
  type?: "text" | "number" | "date" | "textarea";
  required?: boolean;
  hint?: string;
  /** Undefined empties it. */
  save(text: string | undefined): Promise<unknown>;
  remove?(): Promise<unknown>;
  /** What the server has now. With it, saving does not overwrite someone else's edit unseen. */
  readCurrent?(): Promise<string | undefined>;
}

function Editor({ edit, close }: { edit: Edit; close(): void }): ReactNode {
  const { name, label, value = "", type = "text", required, hint, save, remove, readCurrent } = edit;
  const [opened] = useState(value);
  const [theirs, setTheirs] = useState<string>();
  const cancel = useRef<HTMLButtonElement>(null);

  async function run(typed: Typed, form: FormData): Promise<unknown> {
    if (remove && form.has("remove")) return remove();
    const text = typed(name);
    const seen = theirs ?? opened;
    if ((text ?? "") === seen.trim()) return undefined;
    const current = readCurrent ? ((await readCurrent()) ?? "") : seen;
    if (current === seen || current === (text ?? "")) return save(text);
    setTheirs(current);
    throw new Error("Someone changed this while you were editing. Their text is below: save again to replace it.");
  }

  /** Esc drops nothing that was typed: it only leads to Cancel. */
  function onKeyDown({ key, currentTarget }: KeyboardEvent<HTMLInputElement | HTMLTextAreaElement>): void {
    if (key !== "Escape") return;
    if (currentTarget.value === opened) close();
    else cancel.current?.focus();
  }

  const control = { name, required, onKeyDown, "aria-label": label, defaultValue: opened, autoFocus: true };
  return (
    <ActionForm className="stack in-place-editor" run={run} onDone={close}>
      {type === "textarea" ? <textarea {...control} /> : <input type={type} autoComplete="off" {...control} />}
      <FieldProblem of={name} />
      {hint && <small>{hint}</small>}
      <FormFailure />
      {theirs !== undefined && <pre>{theirs || "(empty)"}</pre>}
      <div className="row wrap">
        <SubmitButton>Save</SubmitButton>
        <button type="button" className="button" ref={cancel} onClick={close}>
          Cancel
        </button>
        {remove && (
          <SubmitButton look="plain" name="remove">
            Remove
          </SubmitButton>
        )}
      </div>
    </ActionForm>
  );
}

/** The keyboard goes back to the button that opened the editor, unless it has moved on during the save. */
function useEditing() {
  const [isOpen, setOpen] = useState(false);
  const ref = useRef<HTMLButtonElement>(null);
  function close(): void {
    flushSync(() => setOpen(false));
    if (document.activeElement === document.body) ref.current?.focus();
  }
  return { isOpen, close, opener: { ref, onClick: () => setOpen(true) } };
}

/** An open editor stays when `editable` ends, so that what was typed is not lost. */
export function InPlace({ editable, children, ...edit }: Edit & { editable: boolean; children: ReactNode }): ReactNode {
  const { isOpen, close, opener } = useEditing();
  if (isOpen) return <Editor edit={edit} close={close} />;

  /** A click that follows a link or selects text is meant for that. */
  function onClick({ target }: MouseEvent): void {
    const isOnControl = target instanceof Element && target.closest("a, details, input");
    if (editable && !isOnControl && getSelection()?.isCollapsed) opener.onClick();
  }

  return (
    <div className={editable ? "in-place editable" : "in-place"}>
      {/* biome-ignore lint/a11y: the button beside it does the same for the keyboard */}
      <div className="grow" onClick={onClick}>
        {children}
      </div>
      {editable && (
        <button type="button" className="icon-button" aria-label={`Edit ${edit.label.toLowerCase()}`} {...opener}>
          <Pencil />
        </button>
      )}
    </div>
  );
}

export function AddInPlace({ editable, ...edit }: Edit & { editable: boolean }): ReactNode {
  const { isOpen, close, opener } = useEditing();
  if (isOpen) return <Editor edit={edit} close={close} />;
  return (
    editable && (
      <button type="button" className="button quiet add-in-place" {...opener}>
        <Plus /> Add {edit.label.toLowerCase()}
      </button>
    )
  );
}
