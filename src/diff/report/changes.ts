import type { Place } from "../document/place.js";
import { memo } from "../memo.js";
import { type Change, type DiffResult, type Direction, SEVERITIES, type Severity } from "../result.js";
import { classify } from "../rules/classify.js";
import type { Finding } from "./finding.js";
import { fingerprintOf, shortHash } from "./fingerprint.js";
import { sentence, subjectOf } from "./wording.js";

const MAX_VALUE_LENGTH = 200;

/** A change while it is being collected. */
export interface Entry {
  readonly change: Change;
  readonly operations: Set<string>;
  /** The most severe of the findings that it stands for. */
  finding: Finding;
}

/** What a policy needs to know of an operation. */
export interface Operation {
  /** Its own path, `webhook:name`, or a tool's name. */
  path: string;
  stability: string | undefined;
}

/** Collects findings. The same difference, reached twice or from both sides, is one change at its worst severity. */
export class Changes {
  /** By the label that changes use. */
  readonly operations = new Map<string, Operation>();
  readonly #entries = new Map<string, Entry>();
  readonly #unresolved = new Set<Place>();

  add(finding: Finding, direction?: Direction, operation?: string): Entry {
    const { code, at, before, after } = finding;
    const severity = classify(finding, direction);
    const message = sentence(finding.message(subjectOf));
    const path = at.pointer;
    const file = at.file.name;
    const key = `${code} ${direction} ${file} ${path} ${finding.identity ?? message}`;
    let entry = this.#entries.get(key);
    if (!entry) {
      const change: Change = { code, severity, message, fingerprint: "", side: at.file.document.side, path };
      if (file) change.file = file;
      if (direction) change.direction = direction;
      if (isSmall(before)) change.before = before;
      if (isSmall(after)) change.after = after;
      entry = { change, operations: new Set(), finding };
      this.#entries.set(key, entry);
    }
    if (rank(severity) < rank(entry.change.severity)) {
      Object.assign(entry.change, { severity, message });
      entry.finding = finding;
    }
    if (operation !== undefined) entry.operations.add(operation);
    if (code === "unresolved-ref") this.#unresolved.add(at);
    return entry;
  }

  reportsUnresolved(at: Place): boolean {
    return this.#unresolved.has(at);
  }

  /** Call it after the last finding. */
  finish(): Entry[] {
    const entries = [...this.#entries.values()];
    for (const { change, operations } of entries) if (operations.size > 0) change.operations = [...operations].sort();
    addFingerprints(entries);
    return entries;
  }
}

/** Most severe first, then by place, so that the order does not depend on how a document was laid out. */
export function inOrder(entries: readonly Entry[]): Change[] {
  return entries
    .map(({ change }) => {
      const { severity, file = "", path, code, direction, message } = change;
      return { change, order: [rank(severity), file, path, code, direction, message].join("\0") };
    })
    .sort((first, second) => (first.order < second.order ? -1 : 1))
    .map(({ change }) => change);
}

/** No two changes of one result share a name: those that would are told apart by their exact place and words. */
function addFingerprints(entries: readonly Entry[]): void {
  const byName = new Map<string, Change[]>();
  for (const { change, finding } of entries) {
    memo(byName, fingerprintOf(finding, change.severity, change.direction), () => []).push(change);
  }
  for (const [name, changes] of byName) {
    for (const change of changes) {
      change.fingerprint = changes.length === 1 ? name : shortHash(`${name} ${change.path} ${change.message}`);
    }
  }
}

export function summarise(changes: readonly Change[]): Pick<DiffResult, "summary" | "recommendedBump"> {
  const summary = { breaking: 0, warning: 0, info: 0, total: changes.length };
  for (const { severity } of changes) summary[severity]++;
  // A reference that is unresolved on both sides is a remark, not a change.
  const real = changes.filter(
    ({ code, severity, excusedBy }) => code !== "unresolved-ref" || severity !== "info" || excusedBy,
  );
  if (real.length === 0) return { summary, recommendedBump: "none" };
  if (summary.breaking > 0) return { summary, recommendedBump: "major" };
  const isOnlyText = real.every(({ code, severity }) => code === "annotation-changed" && severity === "info");
  return { summary, recommendedBump: isOnlyText ? "patch" : "minor" };
}

function rank(severity: Severity): number {
  return SEVERITIES.indexOf(severity);
}

function isSmall(value: unknown): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  return value !== undefined && JSON.stringify(value).length <= MAX_VALUE_LENGTH;
}
