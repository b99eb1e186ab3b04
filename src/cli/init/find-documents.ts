import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Git } from "../../base/git.js";
import { DocumentError, parseDocument, referencedFiles } from "../../diff/index.js";
import { MAX_BYTES } from "../../diff/parse/limits.js";
import { isApiDocument, mayBeApiDocument } from "../push/is-api-document.js";

/** What stands in these is not the repository's own API. */
const PASSED_OVER = /(^|\/)(\.[^/]*|node_modules|vendor|third_party|tests?|__\w+__|testdata|fixtures)(\/|$)/;

/** The API documents that git does not ignore, and that are no part of another. */
export async function findDocuments(git: Git): Promise<{ documents: string[]; unreadable: string[] }> {
  const listed = await git.paths(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const candidates = listed.filter((path) => /\.(json|ya?ml)$/i.test(path) && !PASSED_OVER.test(path));
  const references = new Map<string, string[]>();
  const found: string[] = [];
  const unreadable: string[] = [];
  for (const path of new Set(candidates.sort())) {
    const stats = lstatSync(join(git.folder, path), { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > MAX_BYTES) continue;
    const bytes = readFileSync(join(git.folder, path));
    try {
      const parsed = parseDocument(bytes, path);
      references.set(path, referencedFiles(parsed, path));
      if (isApiDocument(parsed)) found.push(path);
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
      if (mayBeApiDocument(bytes)) unreadable.push(error.message);
    }
  }
  return { documents: withoutParts(found, references), unreadable };
}

/** Of documents that reference each other, the one that reaches the most stays. */
function withoutParts(documents: string[], references: Map<string, string[]>): string[] {
  const reaches = documents.map((root) => {
    const reached = new Set([root]);
    for (const path of reached) for (const reference of references.get(path) ?? []) reached.add(reference);
    return { root, reached };
  });
  const roots = new Set<string>();
  const covered = new Set<string>();
  for (const { root, reached } of reaches.sort((a, b) => b.reached.size - a.reached.size)) {
    if (!covered.has(root)) roots.add(root);
    for (const path of reached) covered.add(path);
  }
  return documents.filter((path) => roots.has(path));
}
