import { join } from "node:path";
import { LRUCache } from "lru-cache";
import type { Remote } from "../../runner/git/remote.js";
import type { Repository, RepositoryReader } from "../../runner/types.js";
import { collectFiles } from "../push/collect-files.js";
import { parseRepositoryFile, REPOSITORY_FILE, type RepositoryFile } from "../repository-file.js";
import { repositorySettings } from "../repository-settings.js";
import { optionsInFile } from "./options.js";

/** The default branch's, never a checkout's: what an agent writes there counts only once it is merged. */
export async function repositoryFileAt(
  { clone }: Remote,
  commit: string,
  label: string,
): Promise<RepositoryFile | undefined> {
  const { status, stdout } = await clone.attempt(["cat-file", "blob", `${commit}:${REPOSITORY_FILE}`]);
  return status === 0 ? parseRepositoryFile(Buffer.from(stdout), `${label}:${REPOSITORY_FILE}`) : undefined;
}

export function repositoryReader(remote: Remote): RepositoryReader {
  const settings = new LRUCache<string, Repository>({
    max: 100,
    async fetchMethod(commit) {
      const file = await repositoryFileAt(remote, commit, commit.slice(0, 7));
      return { ...repositorySettings(file), allowedTests: optionsInFile(file).allowedTests ?? [] };
    },
  });
  return {
    settingsAt: (commit) => settings.forceFetch(commit),
    filesOf: async (checkout, document) => (await collectFiles([join(checkout, document)], checkout)).files,
  };
}
