import { onSide } from "../diff/document-error.js";
import { compare, parseDocument } from "../diff/index.js";
import { parsedFiles } from "../diff/parse/parsed-files.js";
import {
  type Change,
  type CompareOptions,
  type DiffResult,
  type DocumentFiles,
  passes,
  reaches,
  type Side,
} from "../diff/result.js";
import { reaching, withFirst } from "./operation-filter.js";
import type { ComparisonPage, PageOptions, ShownChange } from "./types.js";

const OPERATIONS_SHOWN = 10;
/** Of the schemas that no operation reaches, and of the accepted changes that do nothing. */
export const NAMES_SHOWN = 50;

/** One side of a comparison, not yet parsed. */
export type Unparsed = { text: string } | { root: string; bytesOf(path: string): Uint8Array | undefined };

export interface Parsed {
  document: unknown;
  files?: DocumentFiles;
}

function parseSide(side: Side, source: Unparsed): Parsed {
  if ("text" in source) return { document: onSide(side, () => parseDocument(source.text)) };
  const files = { root: source.root, read: parsedFiles(side, source.bytesOf) };
  return { document: files.read(files.root), files };
}

export function compareSides(before: Parsed, after: Parsed, options: Omit<CompareOptions, "files">): DiffResult {
  return compare(before.document, after.document, {
    ...options,
    lines: true,
    files: { before: before.files, after: after.files },
  });
}

export function showChange(change: Change): ShownChange {
  const { operations = [] } = change;
  if (operations.length <= OPERATIONS_SHOWN) return change;
  return { ...change, operations: operations.slice(0, OPERATIONS_SHOWN), operationCount: operations.length };
}

/** `summary` and `passed` count every change, whatever the page. */
export function comparePage(before: Unparsed, after: Unparsed, options: PageOptions): ComparisonPage {
  const { failOn, minSeverity, onlyOperation, limit, offset, ...engineOptions } = options;
  const wanted = (changes: readonly Change[]): Change[] =>
    reaching(onlyOperation, changes).filter(({ severity }) => reaches(severity, minSeverity));
  const page = (changes: readonly Change[]): Change[] => wanted(changes).slice(offset, offset + limit);
  const { changes, ...result } = compareSides(parseSide("before", before), parseSide("after", after), {
    ...engineOptions,
    examples: page,
  });
  return {
    ...result,
    unreachedSchemas: result.unreachedSchemas?.slice(0, NAMES_SHOWN),
    unmatchedAccepts: result.unmatchedAccepts?.slice(0, NAMES_SHOWN),
    expiredAccepts: result.expiredAccepts?.slice(0, NAMES_SHOWN),
    passed: passes(result.summary, failOn),
    failOn,
    changes: page(changes).map((change) => showChange(withFirst(onlyOperation, change))),
    nextOffset: offset + limit < wanted(changes).length ? offset + limit : undefined,
  };
}
