import { DocumentError } from "../document-error.js";
import { yamlParser } from "../libraries.js";
import { aliasesTooLarge, checkExpansion, MAX_DEPTH, tooDeep } from "./limits.js";

/** Merge keys copy, so unlike plain aliases they cost memory while the text is still being read. */
const MAX_MERGED_KEYS = 2_000_000;

export function parseYaml(text: string, file?: string): unknown {
  const documents = load(text, file).filter((document) => document !== null && document !== undefined);
  if (documents.length > 1) {
    const reason = `It holds ${documents.length} YAML documents, divided by "---". Keep one in each file.`;
    throw new DocumentError("invalid_document", reason, { file });
  }
  const [document] = documents;
  checkExpansion(document, file);
  return document;
}

function load(text: string, file?: string): unknown[] {
  const { loadAll, CORE_SCHEMA, mergeTag, YAMLException } = yamlParser();
  const schema = CORE_SCHEMA.withTags(mergeTag);
  try {
    // The parser counts levels a little differently; the exact limit is checked on its result.
    return loadAll(text, { schema, maxDepth: MAX_DEPTH + 10, maxTotalMergeKeys: MAX_MERGED_KEYS });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    if (error.reason.includes("maxDepth")) throw tooDeep(file);
    if (error.reason.includes("maxTotalMergeKeys")) throw aliasesTooLarge(file);
    const line = error.mark && error.mark.line + 1;
    const reason = `Invalid YAML: ${error.reason}. Correct the syntax there.`;
    throw new DocumentError("invalid_document", reason, { file, line });
  }
}
