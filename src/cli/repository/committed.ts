// What a commit holds, whatever has been edited in the working folder since.
import { someOf } from "../../base/text.js";
import { parseDocument, referencedFiles } from "../../diff/index.js";
import { gitSource } from "../diff/git-source.js";
import { REPOSITORY_FILE } from "../repository-file.js";

/** Those of the documents that the commit has, and every file that they reference, by path. */
export function documentsAt(commit: string, documents: readonly string[]): Map<string, Uint8Array> {
  const source = gitSource(`${commit}:.`);
  const files = new Map<string, Uint8Array>();
  // A set visits what is added during the loop.
  const wanted = new Set(documents);
  for (const path of wanted) {
    const bytes = source?.read(path);
    if (!bytes) continue;
    files.set(path, bytes);
    for (const reference of referencedFiles(parseDocument(bytes, path), path)) wanted.add(reference);
  }
  return files;
}

export function requireCommitted(documents: string[], inHead: Map<string, Uint8Array>): void {
  const absent = documents.filter((path) => !inHead.has(path));
  if (absent.length > 0)
    throw new Error(`${REPOSITORY_FILE} lists ${someOf(absent)}, which HEAD lacks. Commit it, or correct the list.`);
}
