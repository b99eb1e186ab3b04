// The comparisons behind the contract gate. What it makes of them is in `domain/contracts`.

import { sha256 } from "../../base/ids.js";
import { latestBy } from "../../base/lists.js";
import { DocumentError } from "../../diff/document-error.js";
import { memo } from "../../diff/memo.js";
import { summarise } from "../../diff/report/changes.js";
import type { Change, CompareOptions, DiffResult } from "../../diff/result.js";
import { NAMES_SHOWN, showChange } from "../compare-page.js";
import { type FileIndex, reachedFrom } from "../file-index.js";
import type { ShownChange } from "../types.js";
import { changeToFiles, compareDocument, type Difference, hashOfComparison } from "./compare-documents.js";
import { kindOfFile } from "./file-kind.js";
import { type Contents, Snapshot } from "./snapshot.js";

const CHANGES_SHOWN = 50;
/** Further documents show one change each, so that a file shared by thousands makes no huge answer. */
const DOCUMENTS_SHOWN_IN_FULL = 20;
const MESSAGES_PER_OPERATION = 3;

/** Which changes need an admin's approval: the breaking ones, and the warnings with these codes. */
export interface GateRule {
  warnings: readonly string[];
}

/**
 * For a document that lacks a file which the change supplies: the latest state in which it lacked none, or that there
 * was none, or that history does not reach back far enough to tell.
 */
export type LastWhole = { index: FileIndex } | "never" | "unknown";

export interface JudgeJob {
  before: FileIndex;
  after: FileIndex;
  contents: Contents;
  changed: string[];
  /** A document that is not `required` is left out if it cannot be compared. */
  documents: { path: string; required: boolean; lastWhole?: LastWhole }[];
  rule: GateRule;
  options: Pick<CompareOptions, "policy" | "today">;
}

export interface Verdict extends Omit<DiffResult, "kind">, Pick<Difference, "kind"> {
  path: string;
  /** The first few, those that need approval first. */
  changes: ShownChange[];
  /** One for each change that needs approval. */
  fingerprints: string[];
  /** The hash of every file on both sides, and of the policy and the day where there is a policy. */
  comparison: string;
  /** The first messages of those changes for each operation that they reach. "" stands for all operations. */
  broken: [operation: string, messages: string[]][];
}

const unverifiedChange = (comparison: string, message: string, file?: string): Change =>
  changeToFiles(comparison, { code: "unverified-change", severity: "warning", message, file });

export function judge(job: JudgeJob): Verdict[] {
  const { contents, changed, rule, options } = job;
  const before = new Snapshot(job.before, contents, "before");
  const after = new Snapshot(job.after, contents, "after");
  const earlier = new Map<FileIndex, Snapshot>();
  const isGated = ({ severity, code }: Change): boolean =>
    severity === "breaking" || (severity === "warning" && rule.warnings.includes(code));

  function judgeDocument({ path, lastWhole }: JudgeJob["documents"][number], most: number): Verdict {
    const comparison = hashOfComparison(before, after, path);
    const shown = (changes: readonly Change[]): Change[] =>
      changes.toSorted((a, b) => Number(isGated(b)) - Number(isGated(a))).slice(0, most);
    const compare = (from: Snapshot, to: Snapshot): Difference =>
      compareOrWarn(from, to, path, { ...options, examples: shown });
    const was = reachedFrom(job.before, [path]);
    const is = reachedFrom(job.after, [path]);
    const differs = (file: string): boolean => job.before.get(file)?.hash !== job.after.get(file)?.hash;
    const edited = changed.filter((file) => was.has(file) && before.has(file) && differs(file));
    const supplied = changed.filter((file) => was.has(file) && !before.has(file) && after.has(file));

    const difference: Difference = edited.length + supplied.length === 0 ? { changes: [] } : compare(before, after);
    let { changes } = difference;
    let gated = changes.filter(isGated);
    if (lastWhole !== undefined) {
      // Against a file that was missing or no API, any content looks like a break. What counts is what clients had.
      const isOnlyRepair = edited.every((file) => job.before.get(file)?.kind === "other");
      let sinceWhole: Change[] = [];
      if (lastWhole === "unknown") {
        sinceWhole = [
          unverifiedChange(comparison, "It supplies a missing file, and the last version of that is no longer known."),
        ];
      } else if (lastWhole !== "never") {
        const whole = memo(earlier, lastWhole.index, () => new Snapshot(lastWhole.index, contents, "before"));
        const since = job.before.get(path)?.kind === "other" ? [] : compare(whole, before).changes;
        const landed = new Set(since.map(({ fingerprint }) => fingerprint));
        sinceWhole = compare(whole, after).changes.filter(({ fingerprint }) => !landed.has(fingerprint));
      }
      if (isOnlyRepair && lastWhole !== "never") changes = sinceWhole;
      else changes = latestBy([...changes, ...sinceWhole], ({ fingerprint }) => fingerprint);
      gated = (isOnlyRepair ? sinceWhole : changes).filter(isGated);
    }
    const wrongFiles = edited
      .filter(
        (file) =>
          is.has(file) &&
          after.has(file) &&
          isNoLongerApi(before.read(file), after.read(file), file !== path && edited.length === 1),
      )
      .map((file) =>
        unverifiedChange(
          comparison,
          `${file} was part of this API, and its new content is not. Is it the right file?`,
          file,
        ),
      );
    changes = changes.concat(wrongFiles);
    gated = gated.concat(wrongFiles);
    return {
      path,
      kind: difference.kind,
      comparison: options.policy ? sha256(JSON.stringify([comparison, options])).slice(0, 32) : comparison,
      unreachedSchemas: difference.unreachedSchemas?.slice(0, NAMES_SHOWN),
      ...summarise(changes),
      changes: shown(changes).map(showChange),
      fingerprints: gated.map(({ fingerprint }) => fingerprint),
      broken: messagesByOperation(gated),
    };
  }

  return job.documents.flatMap((document, index) => {
    try {
      return judgeDocument(document, index < DOCUMENTS_SHOWN_IN_FULL ? CHANGES_SHOWN : 1);
    } catch (error) {
      if (document.required || !(error instanceof DocumentError)) throw error;
      return [];
    }
  });
}

/** A referenced schema may become something else, such as a map of schemas, only along with its references. */
function isNoLongerApi(before: unknown, after: unknown, keepsItsReferences: boolean): boolean {
  const was = kindOfFile(before);
  const is = kindOfFile(after);
  return was !== is && (is === "other" || (was === "json-schema" && keepsItsReferences));
}

/** A stored document that cannot be compared must not hold its ticket for ever, so an admin may vouch for the change. */
function compareOrWarn(before: Snapshot, after: Snapshot, root: string, options: CompareOptions): Difference {
  try {
    return compareDocument(before, after, root, options);
  } catch (error) {
    if (!(error instanceof DocumentError) || error.code !== "invalid_document") throw error;
    if (error.side !== "before" && JSON.stringify(before.read(root)) !== "{}") throw error;
    const message = `The stored version cannot be compared with this one. ${error.reason}`;
    return { changes: [unverifiedChange(hashOfComparison(before, after, root), message)] };
  }
}

function messagesByOperation(changes: readonly Change[]): Verdict["broken"] {
  const found = new Map<string, string[]>();
  for (const { operations, message } of changes) {
    for (const operation of operations?.length ? operations : [""]) {
      const messages = memo(found, operation, () => []);
      if (messages.length < MESSAGES_PER_OPERATION) messages.push(message);
    }
  }
  return [...found];
}
