import "./drop-zone.css";
import { useMutation } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useOpenDialog } from "../ui/dialog.js";
import { Failure } from "../ui/loaded.js";
import { readDocuments } from "./read-documents.js";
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

export function DropZone(): ReactNode {
  const [open, picker] = [useOpenDialog(), useRef<HTMLInputElement>(null)];
  const reading = useMutation({
    mutationFn: (documents: ReturnType<typeof readDocuments>) => documents,
    onSuccess: (documents) => open(<UploadDialog key={performance.now()} documents={documents} />),
  });
  // A drop's files can be reached only while its event lasts, so the reading starts here.
  const take = (event: Event): void => reading.mutate(readDocuments(event));
  const isOver = useWindowDrop(take);
  return (
    <div className="stack">
      <div className="drop-zone" data-over={isOver}>
        <Upload className="neutral" />
        <p>Drop OpenAPI or JSON Schema files, or a folder</p>
        <button type="button" className="button" aria-busy={reading.isPending} onClick={() => picker.current?.click()}>
          Choose files
        </button>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={(event) => {
            take(event.nativeEvent);
            // Or choosing the same file again would be no change.
            event.target.value = "";
          }}
        />
      </div>
      <Failure error={reading.error} />
    </div>
  );
}
