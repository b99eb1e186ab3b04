import type { Change, CompareOptions, DiffResult, Severity } from "../diff/result.js";

export type Source = { text: string } | { path: string; revision?: number; ticketId?: string };

export interface PageOptions extends Pick<CompareOptions, "kind" | "direction" | "ignoreRules"> {
  failOn: Severity | "none";
  minSeverity: Severity;
  limit: number;
  offset: number;
}

export interface ShownChange extends Change {
  /** Set where `operations` is cut. */
  operationCount?: number;
}

export interface ComparisonPage extends DiffResult {
  changes: ShownChange[];
  passed: boolean;
  failOn: PageOptions["failOn"];
  nextOffset?: number;
}

/** What the diff tools need from where they run: a project's workspace, or a local folder. */
export interface Comparer {
  compare(before: Source, after: Source, options: PageOptions): Promise<ComparisonPage>;
}
