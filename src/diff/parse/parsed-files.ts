import { onSide } from "../document-error.js";
import { memo } from "../memo.js";
import type { DocumentFiles, Side } from "../result.js";
import { parseDocument } from "./parse-document.js";

/** Reads one side's files from wherever their bytes are kept, and parses each only once. */
export function parsedFiles(side: Side, bytesOf: (path: string) => Uint8Array | undefined): DocumentFiles["read"] {
  const parsed = new Map<string, unknown>();
  function parse(path: string): unknown {
    const bytes = bytesOf(path);
    return bytes && parseDocument(bytes, path);
  }
  return (path) => memo(parsed, path, () => onSide(side, () => parse(path)));
}
