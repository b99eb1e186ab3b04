import type { ReactNode } from "react";
import { request } from "../api/request.js";
import { useMay } from "../api/session.js";
import type { Committed } from "../api/types.js";
import { ActionDialog, type Typed } from "../ui/dialog.js";
import { keyed } from "../ui/keyed.js";
import { ShortList } from "../ui/short-list.js";
import { counted, fileSize } from "../words.js";
import type { Document } from "./read-documents.js";

export function UploadDialog({ documents }: { documents: Document[] }): ReactNode {
  async function upload(typed: Typed): Promise<void> {
    const files = documents.map(({ path, content }, index) => ({ path: typed(`path-${index}`) ?? path, content }));
    const { changed } = await request<Committed>("POST", "workspace/revisions", { body: { files } });
    if (changed.length === 0) throw new Error("The workspace already holds exactly this, so no revision was made.");
  }
  return (
    <ActionDialog title={`Upload ${counted(documents.length, "file")}`} submit="Upload" run={upload}>
      <p className="muted">
        They become one revision, at these paths.{" "}
        {useMay("admin") && "An admin's upload is stored even where it breaks a guarded document."}
      </p>
      <ShortList>
        {keyed(documents).map(([index, { path, size }]) => (
          <li key={index} className="row">
            <input
              className="grow"
              name={`path-${index}`}
              aria-label={`Path of ${path}`}
              defaultValue={path}
              required
            />
            <small>{fileSize(size)}</small>
          </li>
        ))}
      </ShortList>
    </ActionDialog>
  );
}
