import type { ReactNode } from "react";
import { useMay } from "../api/session.js";
import { FormFailure, SubmitButton } from "../ui/form.js";
import type { Unsaved } from "./use-draft.js";

/** The end of a form of settings. While there is something to save, it stays in view. */
export function SaveBar({ draft: { value, hasSaved, discard } }: { draft: Unsaved<unknown> }): ReactNode {
  const isEdited = value !== undefined;
  if (!useMay("admin")) return <small>Only an admin can change these.</small>;
  return (
    <div className="save-bar stack" data-edited={isEdited}>
      <FormFailure />
      <div className="actions">
        <small role="status">{isEdited ? "Not saved yet" : hasSaved && "Saved"}</small>
        {isEdited && (
          <button type="button" className="button quiet" onClick={discard}>
            Discard
          </button>
        )}
        <SubmitButton look={isEdited ? "primary" : "plain"}>Save changes</SubmitButton>
      </div>
    </div>
  );
}
