// What a commit holds, whatever has been edited in the working folder since.
import { parseDocument, referencedFiles } from "../../diff/index.js";
import { gitSource } from "../diff/git-source.js";
import { parseRepositoryFile, REPOSITORY_FILE, type RepositoryFile } from "../repository-file.js";

/** `name` is what errors call the commit. */
export function repositoryFileAt(commit: string, name: string): RepositoryFile | undefined {
  const bytes = gitSource(`${commit}:${REPOSITORY_FILE}`)?.read(REPOSITORY_FILE);
  return bytes && parseRepositoryFile(bytes, `${name}:${REPOSITORY_FILE}`);
}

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
