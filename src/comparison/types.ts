import type { Change, CompareOptions, DiffResult, Severity } from "../diff/result.js";

export type Source = { text: string } | { path: string; revision?: number; ticketId?: string };

export interface PageOptions extends Pick<CompareOptions, "kind" | "direction" | "ignoreRules" | "policy" | "today"> {
  failOn: Severity | "none";
  minSeverity: Severity;
  onlyOperation?: string;
  limit: number;
  offset: number;
}

export interface ShownChange extends Change {
  /** Set where `operations` is cut. */
  operationCount?: number;
  /** Set where several documents were compared. */
  document?: string;
}

export interface ComparisonPage extends DiffResult {
  changes: ShownChange[];
  passed: boolean;
  failOn: PageOptions["failOn"];
  nextOffset?: number;
  /** The documents that a compared part belongs to, and what that means for the result. */
  partOf?: string[];
  message?: string;
  /** These three are set where the comparison went through a workspace's documents. */
  documents?: { path: string; summary: DiffResult["summary"]; unreachedSchemas?: string[] }[];
  notCompared?: { path: string; reason: string }[];
  /** Changed files that no document references. */
  unused?: string[];
}

export interface Revisions {
  beforeRevision?: number;
  afterRevision?: number;
  afterTicketId?: string;
}

/** What the diff tools need from where they run: a project's workspace, or a local folder. */
export interface Comparer {
  compare(before: Source, after: Source, options: PageOptions): Promise<ComparisonPage>;
  /** Every document that differs between two revisions. A folder has none. */
  compareRevisions?(revisions: Revisions, options: PageOptions): Promise<ComparisonPage>;
}
