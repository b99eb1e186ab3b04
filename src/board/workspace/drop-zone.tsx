import { useMutation } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useOpenDialog } from "../ui/dialog.js";
import { Failure } from "../ui/loaded.js";
import { readListing } from "./queries.js";
import { type Chosen, readDocuments } from "./read-documents.js";
import { UploadDialog } from "./upload-dialog.js";

/** Without `dragenter`, a browser refuses a drop that comes just as the pointer meets another element. */
const DRAG_EVENTS = ["dragenter", "dragover", "dragleave", "drop"] as const;

/** The whole window takes a drop, since one that just missed would make the browser leave for the file. */
function useWindowDrop(onDrop: (event: DragEvent) => void): boolean {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    function follow(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type === "drop") onDrop(event);
    }
    const listening = new AbortController();
    for (const type of DRAG_EVENTS) addEventListener(type, follow, listening);
    return () => listening.abort();
  }, [onDrop]);
  return isOver;
}

function Picker({ label, isFolder, take }: { label: string; isFolder?: boolean; take(event: Event): void }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" className="button" onClick={() => input.current?.click()}>
        {label}
      </button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        {...(isFolder && { webkitdirectory: "" })}
        onChange={(event) => {
          take(event.nativeEvent);
          // Or choosing the same file again would be no change.
          event.target.value = "";
        }}
      />
    </>
  );
}

export function DropZone(): ReactNode {
  const open = useOpenDialog();
  const reading = useMutation({
    mutationFn: (chosen: Promise<Chosen>) => Promise.all([chosen, readListing()]),
    onSuccess: ([chosen, listing]) => open(<UploadDialog key={performance.now()} {...chosen} listing={listing} />),
  });
  // A drop's files can be reached only while its event lasts, so the reading starts here.
  const take = (event: Event): void => reading.mutate(readDocuments(event));
  const isOver = useWindowDrop(take);
  return (
    <>
      <div className="drop-zone" data-over={isOver} aria-busy={reading.isPending}>
        <Upload className="neutral" />
        <p className="grow">Drop an OpenAPI or JSON Schema file, or the folder of one that references others.</p>
        <div className="row">
          <Picker label="Choose files" take={take} />
          <Picker label="Choose a folder" isFolder take={take} />
        </div>
      </div>
      <Failure error={reading.error} />
    </>
  );
}
