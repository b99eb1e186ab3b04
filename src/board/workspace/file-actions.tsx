import type { ReactNode } from "react";
import { callTool } from "../api/request.js";
import { useMay } from "../api/session.js";
import type { FileInfo, Uploaded } from "../api/types.js";
import { ActionDialog, DialogButton, useSubject } from "../ui/dialog.js";
import { Ago } from "../ui/time.js";
import { useShowOutcome } from "./last-outcome.js";
import { named } from "./named.js";
import { readListing } from "./queries.js";

function DeleteDialog(props: { file: FileInfo }): ReactNode {
  const { path } = props.file;
  const [file, refresh] = useSubject(props.file, async () =>
    (await readListing()).files.find((each) => each.path === path),
  );
  return (
    <ActionDialog
      title="Delete this file?"
      submit="Delete"
      danger
      run={() => callTool<Uploaded>("workspace", { operation: "delete", path, baseRevision: file.revision })}
      refresh={refresh}
      onDone={useShowOutcome()}
    >
      <p>
        <strong>{path}</strong> was last changed by {file.author} <Ago at={file.updatedAt} />, in revision{" "}
        {file.revision}. It stays in the history, from which you can bring it back.
      </p>
      {file.documents && <p className="notice warning">It is referenced by {named(file.documents)}.</p>}
      {file.guarded && <p className="notice warning">It is guarded, and deleting it may break clients.</p>}
    </ActionDialog>
  );
}

export function DeleteButton({ file }: { file: FileInfo }): ReactNode {
  return useMay("write") && <DialogButton dialog={<DeleteDialog file={file} />}>Delete…</DialogButton>;
}

/** A part is guarded through its document. */
export function GuardButton({ file: { path, role, guarded } }: { file: FileInfo }): ReactNode {
  if (!useMay(guarded ? "admin" : "ci") || role !== "document") return null;
  const operation = guarded ? "unguard" : "guard";
  const verb = guarded ? "Lift the guard" : "Guard";
  const dialog = (
    <ActionDialog
      title={guarded ? "Lift the guard on this document?" : "Guard this document?"}
      submit={verb}
      danger={guarded}
      run={() => callTool("workspace", { operation, path })}
    >
      <p>
        {guarded ? "Any agent can then break " : "No agent can then break "}
        <strong>{path}</strong> without an approval{guarded && ", until a ticket names it again"}.
      </p>
    </ActionDialog>
  );
  return <DialogButton dialog={dialog}>{verb}…</DialogButton>;
}
