export type Severity = "breaking" | "warning" | "info";
export type Direction = "request" | "response";
export type Side = "before" | "after";
export type DocumentKind = "openapi" | "json-schema";

/** Proof of a change: a whole instance that one side accepts and the other refuses. */
export interface Example {
  value: unknown;
  /** JSON Pointer of the instance's schema in the `validIn` document. */
  schemaPath: string;
  /** The file that holds that schema, when it is not the root document. */
  file?: string;
  validIn: Side;
}

export interface Change {
  code: string;
  severity: Severity;
  message: string;
  /** A short name for this very change. Moved text, reordered keys and further operations leave it as it is. */
  fingerprint: string;
  /** The document that `path` points into: `before` for what was removed. */
  side: Side;
  /** JSON Pointer of the changed place. */
  path: string;
  /** The file that holds that place, when it is not the root document. */
  file?: string;
  direction?: Direction;
  operations?: string[];
  before?: unknown;
  after?: unknown;
  example?: Example;
}

export type Summary = Record<Severity | "total", number>;

export interface DiffResult {
  kind: DocumentKind;
  summary: Summary;
  recommendedBump: "major" | "minor" | "patch" | "none";
  /** Most severe first, in a stable order. */
  changes: Change[];
}

export interface RuleInfo {
  code: string;
  defaultSeverity: Severity;
  title: string;
  description: string;
  remediation: string;
  appliesTo: DocumentKind[];
}

/** How one side's references to other files are read. */
export interface DocumentFiles {
  /** The root document's normalised, relative POSIX path. */
  root: string;
  /** The parsed file at a normalised path inside the workspace, or undefined when there is none. */
  read(path: string): unknown;
}

export interface CompareOptions {
  kind?: "auto" | DocumentKind;
  /** How a standalone JSON Schema is judged; `request` by default. */
  direction?: Direction | "both";
  ignoreRules?: readonly string[];
  /** A function gets the final list and picks the changes that get examples, so that a page pays only for its own. */
  examples?: boolean | ((changes: readonly Change[]) => readonly Change[]);
  files?: { before?: DocumentFiles; after?: DocumentFiles };
}

/** Most severe first. */
export const SEVERITIES: readonly Severity[] = ["breaking", "warning", "info"];

/** Whether no change reaches the threshold. */
export function passes(summary: Record<Severity, number>, failOn: Severity | "none"): boolean {
  if (failOn === "none") return true;
  return SEVERITIES.slice(0, SEVERITIES.indexOf(failOn) + 1).every((severity) => summary[severity] === 0);
}
