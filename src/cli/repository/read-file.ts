import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Git } from "../../base/git.js";
import { parseRepositoryFile, REPOSITORY_FILE, type RepositoryFile } from "../repository-file.js";

/** The specyard.yaml at the top of the working folder. */
export function repositoryFileOf({ folder }: Git): RepositoryFile | undefined {
  const path = join(folder, REPOSITORY_FILE);
  return existsSync(path) ? parseRepositoryFile(readFileSync(path), REPOSITORY_FILE) : undefined;
}

/** The specyard.yaml that a commit has. `name` is what errors call the commit. */
export async function repositoryFileAt(git: Git, commit: string, name: string): Promise<RepositoryFile | undefined> {
  const input = `${commit}:${REPOSITORY_FILE}\n`;
  const [, text] =
    /^\w+ blob \d+\n(.*)$/s.exec(await git.run(["cat-file", "--batch", "--follow-symlinks"], { input })) ?? [];
  return text === undefined ? undefined : parseRepositoryFile(Buffer.from(text), `${name}:${REPOSITORY_FILE}`);
}
