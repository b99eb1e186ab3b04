// What specyard.yaml says of the repository itself. It is apart from the reader so that `specyard diff` loads none of it.
import { posix } from "node:path";
import { LIMITS } from "../base/limits.js";
import type { RepositoryFile } from "./repository-file.js";

export interface RepositorySettings {
  /** As tickets and specifications name it. */
  repository?: string;
  /** The API documents, by their paths from the top of the git repository. */
  documents: string[];
  /** Empty, or a folder with its last slash. A document's path in the workspace is the prefix and its own path. */
  prefix: string;
}

/** Without a file, a repository has no name and no documents. */
export function repositorySettings(file: RepositoryFile | undefined): RepositorySettings {
  if (!file) return { documents: [], prefix: "" };
  return { repository: readName(file), documents: readDocuments(file), prefix: readPrefix(file) };
}

function readName({ values: { repository }, faultAt }: RepositoryFile): string | undefined {
  if (repository === undefined || repository === null) return undefined;
  const name = typeof repository === "string" ? repository.trim() : "";
  if (name !== "" && name.length <= LIMITS.titleCharacters) return name;
  throw faultAt(["repository"], "repository must be a name, such as acme/orders.");
}

function readDocuments({ values, faultAt }: RepositoryFile): string[] {
  const paths = [values.documents ?? []].flat().map((typed, index) => {
    const path = insidePath(typed);
    if (path && !/\*|\/$/.test(path)) return path;
    throw faultAt(
      ["documents", index],
      "documents must list files by their paths from the top of the repository, such as [api/openapi.yaml].",
    );
  });
  return [...new Set(paths)];
}

function readPrefix({ values, faultAt }: RepositoryFile): string {
  const folder = insidePath(values.prefix ?? "");
  if (folder === undefined) throw faultAt(["prefix"], "prefix must be a relative folder, such as orders/.");
  return folder.replace(/[^/]$/, "$&/");
}

/** In one spelling, and empty for the top itself. Undefined where it is no text, or leads outside. */
function insidePath(typed: unknown): string | undefined {
  if (typeof typed !== "string") return undefined;
  const path = posix.normalize(typed.replaceAll("\\", "/"));
  return /^(\/|\.\.(\/|$)|[a-z]:)|\p{Cc}/iu.test(path) ? undefined : path.replace(/^\.\/?$/, "");
}
