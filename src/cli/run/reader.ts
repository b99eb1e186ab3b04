import { join } from "node:path";
import { LRUCache } from "lru-cache";
import type { Git } from "../../base/git.js";
import type { Repository, RepositoryReader } from "../../runner/types.js";
import { repositoryFileAt } from "../repository/read-file.js";
import { repositorySettings } from "../repository-settings.js";
import { optionsInFile } from "./options.js";

export function repositoryReader(clone: Git): RepositoryReader {
  const settings = new LRUCache<string, Repository>({
    max: 100,
    async fetchMethod(commit) {
      const file = await repositoryFileAt(clone, commit, commit.slice(0, 7));
      return { ...repositorySettings(file), allowedTests: optionsInFile(file).allowedTests ?? [] };
    },
  });
  return {
    settingsAt: (commit) => settings.forceFetch(commit),
    async filesOf(checkout, document) {
      // It brings the diff engine, which a repository without documents need not wait for.
      const { collectFiles } = await import("../push/collect-files.js");
      return (await collectFiles([join(checkout, document)], checkout)).files;
    },
  };
}
