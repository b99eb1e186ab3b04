import { readFileSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { Refusal } from "../base/errors.js";
import { LIMITS, MIB } from "../base/limits.js";
import { quoted } from "../base/text.js";
import { findRepositoryFile } from "../cli/repository-file.js";
import { comparePage, type Unparsed } from "../comparison/compare-page.js";
import type { Comparer, Source } from "../comparison/types.js";
import { dateOf } from "../diff/policy/dates.js";
import type { Policy } from "../diff/result.js";
import { leadsOutside, resolveInsideCwd } from "./resolve-inside-cwd.js";

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

function open(cwd: string, source: Source): Unparsed {
  if ("text" in source) return source;
  if (source.revision !== undefined || source.ticketId !== undefined) {
    throw new Refusal(
      "invalid_arguments",
      "A local folder has no revisions or tickets. Give two paths, or the older text as before.",
    );
  }
  const root = resolveInsideCwd(cwd, source.path);
  if (!isFile(root)) {
    throw new Refusal(
      "not_found",
      `There is no file ${quoted(source.path)} in ${cwd}. Give a path relative to that folder.`,
    );
  }
  return {
    root: relative(cwd, root).replaceAll(sep, "/"),
    bytesOf(name) {
      const path = join(cwd, name);
      if (!isFile(path) || leadsOutside(cwd, path)) return undefined;
      if (statSync(path).size <= LIMITS.documentBytes) return readFileSync(path);
      throw new Refusal(
        "limit_exceeded",
        `${name} is over the limit of ${LIMITS.documentBytes / MIB} MiB. Split it with $ref.`,
      );
    },
  };
}

/** Read for each call, since the server outlives edits to the file. */
function policyIn(cwd: string): Policy | undefined {
  try {
    return findRepositoryFile(cwd)?.policy;
  } catch (error) {
    throw error instanceof Error ? new Refusal("invalid_document", error.message) : error;
  }
}

/** The diff tools over a folder on this machine. */
export function folderComparer(cwd: string): Comparer {
  return {
    compare: async (before, after, options) =>
      comparePage(open(cwd, before), open(cwd, after), {
        ...options,
        policy: policyIn(cwd),
        today: dateOf(new Date()),
      }),
  };
}
