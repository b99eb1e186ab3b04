import type { ReactNode } from "react";
import { useMay } from "../api/session.js";
import { FormFailure, SubmitButton } from "../ui/form.js";

/** The end of a form of settings. While there is something to save, it stays in view. */
export function SaveBar(props: { isEdited: boolean; hasSaved: boolean; onDiscard(): void }): ReactNode {
  const { isEdited, hasSaved, onDiscard } = props;
  if (!useMay("admin")) return <small>Only an admin can change these.</small>;
  return (
    <div className="save-bar stack" data-edited={isEdited}>
      <FormFailure />
      <div className="actions">
        <small role="status">{isEdited ? "Not saved yet" : hasSaved && "Saved"}</small>
        {isEdited && (
          <button type="button" className="button quiet" onClick={onDiscard}>
            Discard
          </button>
        )}
        <SubmitButton look={isEdited ? "primary" : "plain"}>Save changes</SubmitButton>
      </div>
    </div>
  );
}
