// Compares every document that one change to a workspace touches.

import { sha256 } from "../../base/ids.js";
import { DocumentError } from "../../diff/document-error.js";
import { summarise } from "../../diff/report/changes.js";
import { shortHash } from "../../diff/report/fingerprint.js";
import { type Change, type CompareOptions, type DiffResult, passes, SEVERITIES } from "../../diff/result.js";
import { compareSides, NAMES_SHOWN, showChange } from "../compare-page.js";
import type { FileIndex } from "../file-index.js";
import { manifestOf, reachedFrom } from "../file-index.js";
import { reaching, withFirst } from "../operation-filter.js";
import type { ComparisonPage, PageOptions } from "../types.js";
import type { Contents } from "./snapshot.js";
import { Snapshot } from "./snapshot.js";

export type Difference = Pick<DiffResult, "changes" | "unreachedSchemas"> & Partial<Pick<DiffResult, "kind">>;

/** The same files always give the same hash, whatever the engine makes of them. */
export function hashOfComparison(before: Snapshot, after: Snapshot, root: string): string {
  return sha256(JSON.stringify([manifestOf(before.index, root), manifestOf(after.index, root)])).slice(0, 32);
}

/** A change that the engine does not report, since it is about whole files. It is another after any edit to them. */
export function changeToFiles(
  comparison: string,
  change: Pick<Change, "code" | "severity" | "message" | "file">,
): Change {
  const side = change.code === "endpoint-removed" ? "before" : "after";
  return { ...change, path: "", side, fingerprint: shortHash(comparison + change.code + (change.file ?? "")) };
}

/** A new document breaks nothing, and one that is gone breaks everything. */
export function compareDocument(
  before: Snapshot,
  after: Snapshot,
  root: string,
  options: Omit<CompareOptions, "files">,
): Difference {
  if (!before.has(root)) return { changes: [] };
  if (after.has(root)) return compareSides(before.open(root), after.open(root), options);
  const message = `The whole document ${root} was removed.`;
  const comparison = hashOfComparison(before, after, root);
  return { changes: [changeToFiles(comparison, { code: "endpoint-removed", severity: "breaking", message })] };
}

export interface RevisionJob {
  before: FileIndex;
  after: FileIndex;
  contents: Contents;
  documents: string[];
  /** Keep only the changes in this file, and in those that it references. */
  part?: string;
  options: PageOptions;
}

/** One page of the changes to all the documents, most severe first. */
export function compareRevisions({ contents, documents, part, options, ...job }: RevisionJob): ComparisonPage {
  const before = new Snapshot(job.before, contents, "before");
  const after = new Snapshot(job.after, contents, "after");
  const { failOn, minSeverity, onlyOperation, limit, offset, ...engineOptions } = options;
  const inPart = part && new Set([...reachedFrom(job.before, [part]), ...reachedFrom(job.after, [part])]);
  const counts = ({ file }: Change): boolean => !inPart || inPart.has(file ?? "");
  const rank = ({ severity }: Change): number => SEVERITIES.indexOf(severity);
  const isWanted = (change: Change): boolean => counts(change) && rank(change) <= SEVERITIES.indexOf(minSeverity);
  // With one document, its page is the page. With more, any of its changes up to there may end up on it.
  const examples = (changes: readonly Change[]): Change[] =>
    reaching(onlyOperation, changes)
      .filter(isWanted)
      .slice(documents.length === 1 ? offset : 0, offset + limit);

  const notCompared: { path: string; reason: string }[] = [];
  const found = documents.flatMap((path) => {
    try {
      const { kind, changes, unreachedSchemas } = compareDocument(before, after, path, { ...engineOptions, examples });
      return { path, kind, changes: changes.filter(counts), unreachedSchemas };
    } catch (error) {
      if (!(error instanceof DocumentError) || error.code !== "invalid_document") throw error;
      notCompared.push({ path, reason: error.message });
      return [];
    }
  });
  const all = found.flatMap(({ path, changes }) => changes.map((change) => ({ ...change, document: path })));
  const wanted = reaching(onlyOperation, all)
    .filter(isWanted)
    .sort((a, b) => rank(a) - rank(b));
  const totals = summarise(all);
  return {
    kind: found.find(({ kind }) => kind)?.kind ?? "openapi",
    ...totals,
    passed: passes(totals.summary, failOn) && (notCompared.length === 0 || failOn === "none"),
    failOn,
    documents: found.map(({ path, changes, unreachedSchemas }) => ({
      path,
      summary: summarise(changes).summary,
      unreachedSchemas: unreachedSchemas?.slice(0, NAMES_SHOWN),
    })),
    notCompared: notCompared.length > 0 ? notCompared : undefined,
    changes: wanted.slice(offset, offset + limit).map((change) => showChange(withFirst(onlyOperation, change))),
    nextOffset: offset + limit < wanted.length ? offset + limit : undefined,
  };
}
