import type { LoadOptions, Schema, Type } from "js-yaml";
import { DocumentError } from "../document-error.js";
import { yamlParser } from "../libraries.js";
import { aliasesTooLarge, checkExpansion, MAX_DEPTH, tooDeep } from "./limits.js";
import { rememberText } from "./positions.js";
import { YamlOffsets } from "./yaml-offsets.js";

// What js-yaml 4 has and its published types lack. Version 5 refuses flow collections that close level with their key.
declare module "js-yaml" {
  const types: { merge: Type };
  interface LoadOptions {
    maxDepth?: number;
    maxTotalMergeKeys?: number;
  }
}

/** Merge keys copy, so unlike plain aliases they cost memory while the text is still being read. */
const MAX_MERGED_KEYS = 2_000_000;

export function parseYaml(text: string, file?: string): unknown {
  const offsets = new YamlOffsets(text);
  const documents = load(text, offsets.listener, file).filter(
    (document) => document !== null && document !== undefined,
  );
  if (documents.length > 1) {
    const reason = `It holds ${documents.length} YAML documents, divided by "---". Keep one in each file.`;
    throw new DocumentError("invalid_document", reason, { file });
  }
  const [document] = documents;
  checkExpansion(document, file);
  rememberText(document, text, (paths) => paths.map((keys) => offsets.find(document, keys)));
  return document;
}

/** YAML 1.2 with merge keys. A value with any other tag, such as CloudFormation's `!Sub`, is read without it. */
function schema(): Schema {
  const { CORE_SCHEMA, Type, types } = yamlParser();
  const anyTag = (kind: "scalar" | "sequence" | "mapping"): Type => new Type("", { kind, multi: true });
  return CORE_SCHEMA.extend({
    implicit: [types.merge],
    explicit: [anyTag("scalar"), anyTag("sequence"), anyTag("mapping")],
  });
}

function load(text: string, listener: LoadOptions["listener"], file?: string): unknown[] {
  const { loadAll, YAMLException } = yamlParser();
  try {
    // The parser counts levels a little differently; the exact limit is checked on its result.
    return loadAll(text, null, {
      schema: schema(),
      listener,
      maxDepth: MAX_DEPTH + 10,
      maxTotalMergeKeys: MAX_MERGED_KEYS,
    });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    if (error.reason.includes("maxDepth")) throw tooDeep(file);
    if (error.reason.includes("maxTotalMergeKeys")) throw aliasesTooLarge(file);
    // The parser finds a bracket or quote that never closes on the line after the last.
    const line = error.mark && Math.min(error.mark.line + 1, text.trimEnd().split(/\r\n?|\n/).length);
    const reason = `Invalid YAML: ${error.reason}. Correct the syntax there.`;
    throw new DocumentError("invalid_document", reason, { file, line });
  }
}
