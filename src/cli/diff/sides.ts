import { parsedFiles } from "../../diff/parse/parsed-files.js";
import type { DocumentFiles, Side } from "../../diff/result.js";
import { diskSource } from "./disk-source.js";
import { gitSource } from "./git-source.js";

/** Reads a file, or `<git-ref>:<path>`, as one side of a comparison. */
export function openSide(side: Side, argument: string): { document: unknown; files: DocumentFiles } {
  const source = diskSource(argument) ?? gitSource(argument);
  if (source) {
    const files = { root: source.root, read: parsedFiles(side, source.read) };
    const document = files.read(files.root);
    if (document !== undefined) return { document, files };
  }
  throw new Error(`The ${side} document was not found: ${argument}. Give a file, or <git-ref>:<path>.`);
}
