export type Severity = "breaking" | "warning" | "info";
export type Direction = "request" | "response";
export type Side = "before" | "after";
export type DocumentKind = "openapi" | "json-schema" | "mcp-tools";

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
  /** From 1, in the file as it was written. Given with the option `lines`. */
  line?: number;
  column?: number;
  /** For a place in the before document: the nearest one that the after document still has. */
  nearest?: { file?: string; line: number; column: number };
  direction?: Direction;
  operations?: string[];
  before?: unknown;
  after?: unknown;
  example?: Example;
  /** Why the policy lowered it to `info`: the key of the policy, a colon, and what matched. */
  excusedBy?: string;
}

export type Summary = Record<Severity | "total", number>;

export interface DiffResult {
  kind: DocumentKind;
  summary: Summary;
  recommendedBump: "major" | "minor" | "patch" | "none";
  /** The schemas that were edited although no operation reaches them. This list and the next two are never empty. */
  unreachedSchemas?: string[];
  /** The fingerprints in the policy's `accept` that no change has. */
  unmatchedAccepts?: string[];
  /** Those that a change has, but whose `until` is over. */
  expiredAccepts?: string[];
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
  /** Gives each change its line and column, in the files that `parseDocument` read. */
  lines?: boolean;
  policy?: Policy | undefined;
  /** As YYYY-MM-DD. Without it no sunset has passed, and no accepted change with an `until` is excused. */
  today?: string | undefined;
}

/** Most severe first. */
export const SEVERITIES: readonly Severity[] = ["breaking", "warning", "info"];

/** Whether a severity is at or above a threshold. */
export function reaches(severity: Severity, threshold: Severity | "none"): boolean {
  return threshold !== "none" && SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold);
}

/** Whether no change reaches the threshold. */
export function passes(summary: Record<Severity, number>, failOn: Severity | "none"): boolean {
  return SEVERITIES.every((severity) => !reaches(severity, failOn) || summary[severity] === 0);
}

export interface Accepted {
  fingerprint: string;
  reason: string;
  /** The last day on which it holds, as YYYY-MM-DD. */
  until?: string;
}

/** What a team lets pass, and what it holds its API to. */
export interface Policy {
  /** A severity for each change of a rule, in place of the engine's. */
  severities?: Record<string, Severity>;
  /** Paths of operations, or names of tools. `*` stands for text within a segment, and `**` for any segments. */
  exclude?: string[];
  /** The values of `x-stability-level` with which an operation may break. */
  unstable?: string[];
  /** Lets what is deprecated go once its `x-sunset` has passed. */
  sunset?: { minimumDays?: number };
  accept?: Accepted[];
}
