import { sha256 } from "../../base/ids.js";
import { followPointer } from "../../base/json-pointer.js";
import { DocumentError } from "../../diff/document-error.js";
import type { Change, DiffResult } from "../../diff/result.js";
import { compareSides, type Parsed, parseSide, showChange, type Unparsed } from "../compare-page.js";
import type { ShownChange } from "../types.js";

const CHANGES_SHOWN = 50;

type Outcome = Omit<DiffResult, "kind"> & Partial<Pick<DiffResult, "kind">>;

/** A comparison as the contract gate needs it. */
export interface Judgement extends Outcome {
  /** The first few, those that need approval first. */
  changes: ShownChange[];
  /** One for each change that needs approval. */
  fingerprints: string[];
  /** What those changes reach; "all" where one of them names no operation. */
  broken: string[] | "all";
}

/** A reference that was unresolved before too is only `info`. */
function needsApproval({ severity, code }: Change): boolean {
  if (severity === "warning") return code === "unresolved-ref" || code === "unverified-change";
  return severity === "breaking";
}

/** A stored document that cannot be compared must not hold its ticket for ever, so an admin may vouch for the change. */
function compareOrDoubt(before: Parsed, after: Parsed, examples: (changes: readonly Change[]) => Change[]): Outcome {
  try {
    return compareSides(before, after, { examples });
  } catch (error) {
    if (!(error instanceof DocumentError) || error.code !== "invalid_document") throw error;
    const isPlaceholder = JSON.stringify(before.document) === "{}";
    if (error.side !== "before" && !isPlaceholder) throw error;
    const message = `The stored version cannot be compared with this one. ${error.reason}`;
    return {
      summary: { breaking: 0, warning: 1, info: 0, total: 1 },
      recommendedBump: "minor",
      changes: [{ code: "unverified-change", severity: "warning", message, fingerprint: "", side: "after", path: "" }],
    };
  }
}

/**
 * Names a change so that no other passes as approved. A change shows only small values, so a large one is taken from
 * the document; and where the engine could not tell what changed, the whole file stands for it.
 */
function fingerprinter(after: Parsed): (change: Change) => string {
  const hashes = new Map<unknown, string>();
  function hashOf(value: unknown): string {
    const hash = hashes.get(value) ?? sha256(JSON.stringify([value]));
    hashes.set(value, hash);
    return hash;
  }
  return ({ example: _, fingerprint: _name, side: _side, line, column, nearest, ...change }) => {
    const document = change.file === undefined ? after.document : after.files?.read(change.file);
    const { value, missing } = followPointer(document, change.code === "unverified-change" ? "" : change.path);
    const isShown = missing !== undefined || (change.after !== undefined && change.code !== "unverified-change");
    return sha256(JSON.stringify([change, isShown || hashOf(value)]));
  };
}

export function judge(beforeSource: Unparsed, afterSource: Unparsed): Judgement {
  const [before, after] = [parseSide("before", beforeSource), parseSide("after", afterSource)];
  const shown = (changes: readonly Change[]): Change[] =>
    changes.toSorted((a, b) => Number(needsApproval(b)) - Number(needsApproval(a))).slice(0, CHANGES_SHOWN);
  const { changes, ...result } = compareOrDoubt(before, after, shown);
  const refused = changes.filter(needsApproval);
  const reachesAll = refused.some(({ operations }) => !operations?.length);
  return {
    ...result,
    changes: shown(changes).map(showChange),
    fingerprints: refused.map(fingerprinter(after)),
    broken: reachesAll ? "all" : [...new Set(refused.flatMap(({ operations }) => operations ?? []))],
  };
}
