import type { Change, DiffResult, Direction, Severity, Side } from "../result.js";

/** A change that a caller hands back may be cut, or come from a release that had no `fingerprint` and `side`. */
export interface ReportedChange
  extends Omit<Change, "fingerprint" | "side">,
    Partial<Pick<Change, "fingerprint" | "side">> {
  /** The length of `operations` before a tool cut it. */
  operationCount?: number;
}

/** A result as `compare` gives it, or a page of one as a tool gives it. */
export interface Report
  extends Pick<DiffResult, "summary" | "unreachedSchemas" | "unmatchedAccepts" | "expiredAccepts"> {
  changes: readonly ReportedChange[];
  recommendedBump?: string;
  nextOffset?: number;
}

export interface FormatOptions {
  /** The paths of the two root documents. Without them, only changes in referenced files can name their file. */
  roots?: Partial<Record<Side, string>>;
  /** Hides the changes below it. */
  minSeverity?: Severity;
  /** The policy's patterns for the operations that the changelog leaves out. */
  exclude?: readonly string[] | undefined;
  /** The least severity that is a failure in JUnit; `breaking` by default. */
  failOn?: Severity | "none";
}

/** The directions that some changes have. Any other value that a caller hands in is left out. */
export function directionsOf(changes: readonly ReportedChange[]): Direction[] {
  return (["request", "response"] as const).filter((one) => changes.some(({ direction }) => direction === one));
}

/** Where a change stands in the after document, which is the one that a pull request shows. */
export function positionAfter(change: ReportedChange, { roots }: FormatOptions) {
  const { file = roots?.after, line, column } = change.side === "before" ? (change.nearest ?? {}) : change;
  return { file, line, column };
}

/** Writes out the characters with which a document could start a line, reorder text, or drive a terminal or a CI log. */
export function oneLine(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]|#(?=#(vso)?\[)/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
