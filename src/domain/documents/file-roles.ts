import { unique } from "../../base/lists.js";
import type { FileEntry, FileIndex } from "../../comparison/file-index.js";
import { overlay, reachedFrom, reaching } from "../../comparison/file-index.js";
import { guardedAmong } from "../contracts/guarded-paths.js";
import type { Reader } from "../core/tenant.js";
import { referrersOf } from "../workspace/files.js";

/** A file that many documents share names the first of them. */
const DOCUMENTS_NAMED = 10;

export interface FileRole {
  path: string;
  /** `unused` is neither a document nor referenced by one, so no comparison reads it. */
  role: "document" | "part" | "unused";
  /** The documents that reference it, directly or not. */
  documents?: string[];
  /** Whether it is a guarded document, or a part of one. */
  guarded: boolean;
}

/** The files that reach some others through `$ref`s, and the documents among them. */
export interface Surroundings {
  index: FileIndex;
  documents: string[];
  guarded: string[];
}

/**
 * A document is what a ticket has named, an OpenAPI description, a tool list, or a schema that nothing references. `proposed`
 * stands in for the stored files at the same paths.
 */
export async function surroundingsOf(
  tx: Reader,
  paths: string[],
  { revision, proposed = [] }: { revision?: number; proposed?: readonly FileEntry[] } = {},
): Promise<Surroundings> {
  const stored = await referrersOf(tx, unique([...paths, ...proposed.map(({ path }) => path)]), revision);
  const index = overlay(stored, proposed);
  const related = [...reaching(index, paths)].filter((path) => index.get(path)?.hash).sort();
  const guarded = await guardedAmong(tx, related);
  const named = new Set(guarded);
  const referenced = new Set([...index.values()].flatMap(({ refs }) => refs));
  const documents = related.filter((path) => {
    const kind = index.get(path)?.kind;
    if (named.has(path) || kind === "openapi" || kind === "mcp-tools") return true;
    return kind !== "other" && kind !== "fragment" && !referenced.has(path);
  });
  return { index, documents, guarded };
}

export function rolesIn({ index, documents, guarded }: Surroundings, paths: string[]): FileRole[] {
  const owners = new Map<string, string[]>();
  for (const document of documents) {
    const reached = new Set(index.get(document)?.refs);
    for (const path of reached) {
      const known = owners.get(path) ?? [];
      // What a full list's file references has been reached by as many documents.
      if (known.length === DOCUMENTS_NAMED || path === document) continue;
      owners.set(path, [...known, document]);
      for (const ref of index.get(path)?.refs ?? []) reached.add(ref);
    }
  }
  const isDocument = new Set(documents);
  const isGuarded = reachedFrom(index, guarded);
  return paths.map((path) => ({
    path,
    role: isDocument.has(path) ? "document" : owners.has(path) ? "part" : "unused",
    documents: owners.get(path),
    guarded: isGuarded.has(path),
  }));
}
