import { type ReactNode, useState } from "react";
import { request } from "../api/request.js";
import { useMay } from "../api/session.js";
import type { Uploaded } from "../api/types.js";
import { ActionDialog, useSubject } from "../ui/dialog.js";
import { TextField } from "../ui/fields.js";
import { keyed } from "../ui/keyed.js";
import { Badge } from "../ui/marks.js";
import { ShortList } from "../ui/short-list.js";
import { Ago } from "../ui/time.js";
import { counted, fileSize } from "../words.js";
import { useShowOutcome } from "./last-outcome.js";
import { asFolder, likeliestFolder, topFolderOf } from "./placement.js";
import { type Listing, readListing } from "./queries.js";
import type { Chosen } from "./read-documents.js";

export function UploadDialog({ documents, leftOut, listing }: Chosen & { listing: Listing }): ReactNode {
  const [{ revision, files: storedFiles }, refresh] = useSubject(listing, readListing);
  const showOutcome = useShowOutcome();
  const stored = new Map(storedFiles.map((file) => [file.path, file]));
  const top = topFolderOf(documents.map(({ path }) => path));
  const names = documents.map(({ path }) => path.slice(top.length));
  const isOne = documents.length === 1;
  // One file's whole path, or the folder of several.
  const [place, setPlace] = useState(() => likeliestFolder(names, [...stored.keys()], top) + (isOne ? names[0] : ""));
  const files = documents.map((file, index) => ({
    ...file,
    path: isOne ? place.trim() : asFolder(place) + names[index],
  }));

  async function upload(): Promise<Uploaded> {
    const body = { files: files.map(({ path, content }) => ({ path, content })), baseRevision: revision };
    return request<Uploaded>("POST", "workspace/revisions", { body });
  }

  return (
    <ActionDialog
      title={`Upload ${counted(files.length, "file")}`}
      submit="Upload"
      run={upload}
      refresh={refresh}
      onDone={(uploaded) => showOutcome({ ...uploaded, isUpload: true })}
    >
      <TextField
        name="path"
        label={isOne ? "Path" : "Into the folder"}
        hint="A new version must have the same path as the old one, to be compared with it."
        placeholder={isOne ? undefined : "The top of the workspace"}
        required={isOne}
        value={place}
        onChange={(event) => setPlace(event.target.value)}
      />
      {leftOut > 0 && (
        <small>Left out: {counted(leftOut, "file")}, not JSON or YAML, or in hidden or package folders.</small>
      )}
      {useMay("ci") && <small>Your upload is stored even where it breaks a guarded document.</small>}
      <ShortList>
        {keyed(files).map(([key, { path, size }]) => {
          const replaced = stored.get(path);
          return (
            <li key={key} className="row top">
              <div className="grow">
                <p>{path}</p>
                {replaced && (
                  <small>
                    Replaces revision {replaced.revision}, by {replaced.author} <Ago at={replaced.updatedAt} />
                  </small>
                )}
              </div>
              {!replaced && <Badge tone="success">new</Badge>}
              <small>{fileSize(size)}</small>
            </li>
          );
        })}
      </ShortList>
    </ActionDialog>
  );
}
