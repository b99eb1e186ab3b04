import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Git } from "../../base/git.js";
import { parseRepositoryFile, REPOSITORY_FILE, type RepositoryFile } from "../repository-file.js";

/** The specyard.yaml at the top of the working folder. */
export function repositoryFileOf({ folder }: Git): RepositoryFile | undefined {
  const path = join(folder, REPOSITORY_FILE);
  return existsSync(path) ? parseRepositoryFile(readFileSync(path), REPOSITORY_FILE) : undefined;
}
