import { DocumentError } from "../../diff/document-error.js";
import { memo } from "../../diff/memo.js";
import { parseDocument } from "../../diff/parse/parse-document.js";
import type { DocumentFiles, Side } from "../../diff/result.js";
import { diskSource } from "./disk-source.js";
import { gitSource } from "./git-source.js";

/** Reads a file, or `<git-ref>:<path>`, as one side of a comparison. */
export function openSide(side: Side, argument: string): { document: unknown; files: DocumentFiles } {
  const source = diskSource(argument) ?? gitSource(argument);
  const parsed = new Map<string, unknown>();
  const read = (path: string): unknown =>
    memo(parsed, path, () => {
      const bytes = source?.read(path);
      return bytes && parseDocument(bytes, path);
    });
  try {
    const document = source && read(source.root);
    if (source && document !== undefined) return { document, files: { root: source.root, read } };
  } catch (error) {
    throw error instanceof DocumentError ? error.withSide(side) : error;
  }
  throw new Error(`The ${side} document was not found: ${argument}. Give a file, or <git-ref>:<path>.`);
}
