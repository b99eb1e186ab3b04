// specyard.yaml, in which a repository describes itself.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative } from "node:path";
import type { Document } from "yaml";
import { isObject, type JsonObject } from "../diff/json.js";
import { PolicyError, readPolicy } from "../diff/policy/policy.js";
import type { Policy } from "../diff/result.js";

export const REPOSITORY_FILE = "specyard.yaml";

const KEYS = ["repository", "documents", "prefix", "policy", "run"];

/** Loaded at first use, so that `specyard diff` pays for it only where there is such a file. */
export const yaml = (): typeof import("yaml") => createRequire(import.meta.url)("yaml");

export interface RepositoryFile {
  /** What errors call it: its path, or `<git-ref>:<path>`. */
  name: string;
  text: string;
  /** With its comments, for writing it back. */
  document: Document;
  /** As written. Each command checks the keys that it uses, and reports a fault with `faultAt`. */
  values: JsonObject;
  policy: Policy;
  /** An error that names the line of the value to which these keys lead. */
  faultAt(keys: readonly (string | number)[], reason: string): Error;
}

/** The nearest one at or above a folder. */
export function findRepositoryFile(start = process.cwd()): RepositoryFile | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    const path = join(folder, REPOSITORY_FILE);
    if (existsSync(path)) return parseRepositoryFile(readFileSync(path), relative(process.cwd(), path));
    if (folder === dirname(folder)) return undefined;
  }
}

export function parseRepositoryFile(bytes: Uint8Array, name: string): RepositoryFile {
  const { LineCounter, parseDocument, visit, isCollection, isMap, isNode, isScalar } = yaml();
  // The parser would take a file whose lines end in CR alone for one line, which may be a comment.
  const text = new TextDecoder().decode(bytes).replace(/\r(?!\n)/g, "\n");
  const lineCounter = new LineCounter();
  const fault = (offset: number, reason: string) =>
    new Error(`${name}, line ${lineCounter.linePos(offset).line}: ${reason}`);
  const document: Document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  if (text.includes("\0")) throw new Error(`${name} is not UTF-8 text. Save it as UTF-8.`);
  const [error] = document.errors;
  const noBreakSpace = text.search(/^[ -]*(\w+:)?\u00a0/m);
  if (noBreakSpace >= 0)
    throw fault(noBreakSpace, "This has a no-break space, as text from a web page may. Type an ordinary one.");
  if (error) throw fault(error.pos[0], `Invalid YAML: ${error.message}. Correct the syntax there.`);
  visit(document, {
    // YAML would read the fingerprints 0123456789 and 12345e6789 as numbers.
    Pair(_, { key, value }) {
      if (isScalar(key) && key.value === "fingerprint" && isScalar(value) && value.source) value.value = value.source;
    },
    Alias(_, alias) {
      if (!alias.resolve(document))
        throw fault(
          alias.range?.[0] ?? 0,
          "Invalid YAML: an alias has no anchor. Put a pattern that starts with * in quotes.",
        );
    },
  });

  function faultAt(keys: readonly (string | number)[], reason: string): Error {
    const owner = document.getIn(keys.slice(0, -1), true);
    const last = keys.at(-1);
    const pair = isMap(owner) && owner.items.find(({ key }) => isScalar(key) && `${key.value}` === last);
    const node = pair ? pair.key : isCollection(owner) && owner.get(last, true);
    if (isNode(node) && node.range) return fault(node.range[0], reason);
    return keys.length > 0 ? faultAt(keys.slice(0, -1), reason) : fault(0, reason);
  }

  const values: unknown = document.toJS() ?? {};
  const valid = `The valid keys are ${KEYS.join(", ")}.`;
  if (!isObject(values)) throw faultAt([], `It must be a mapping. ${valid}`);
  const unknown = Object.keys(values).find((key) => !KEYS.includes(key));
  if (unknown !== undefined) throw faultAt([unknown], `${JSON.stringify(unknown)} is unknown. ${valid}`);
  try {
    return { name, text, document, values, policy: readPolicy(values.policy), faultAt };
  } catch (thrown) {
    throw thrown instanceof PolicyError ? faultAt(["policy", ...thrown.path], thrown.message) : thrown;
  }
}
