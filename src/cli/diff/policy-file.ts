import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { findRepositoryFile, parseRepositoryFile, REPOSITORY_FILE, type RepositoryFile } from "../repository-file.js";
import { boundaryOf, diskSource } from "./disk-source.js";
import { gitSource } from "./git-source.js";

/** The file that `--config` names, on disk or in git; else the nearest one. */
export function readPolicyFile(config: string | undefined): RepositoryFile | undefined {
  if (config === undefined) return findRepositoryFile();
  const source = diskSource(config) ?? gitSource(config);
  const bytes = source?.read(source.root);
  if (bytes) return parseRepositoryFile(bytes, config);
  throw new Error(`The file in --config was not found: ${config}. Give a file, or <git-ref>:<path>.`);
}

/** The same for `--accept`, which starts a new file where there is none: at the top of the repository by default. */
export function policyFileToWrite(config: string | undefined): RepositoryFile {
  const empty = (path: string) => parseRepositoryFile(new Uint8Array(), path);
  if (config === undefined) {
    return (
      findRepositoryFile() ??
      empty(relative(".", join(boundaryOf(join(process.cwd(), REPOSITORY_FILE)), REPOSITORY_FILE)))
    );
  }
  if (!existsSync(config) && gitSource(config))
    throw new Error("--accept cannot write into git. Give --config a file on disk.");
  return (existsSync(config) && readPolicyFile(config)) || empty(config);
}
