import type { Change, DiffResult, Severity } from "../result.js";

/** A change that a caller hands back may come from a release that had no `fingerprint` and `side`. */
export interface ReportedChange
  extends Omit<Change, "fingerprint" | "side">,
    Partial<Pick<Change, "fingerprint" | "side">> {
  /** The length of `operations` before a tool cut it. */
  operationCount?: number;
}

/** A result as `compare` gives it, or a page of one as a tool gives it. */
export interface Report extends Pick<DiffResult, "summary"> {
  changes: readonly ReportedChange[];
  recommendedBump?: string;
  nextOffset?: number;
}

export const HEADINGS: Record<Severity, string> = {
  breaking: "Breaking changes",
  warning: "Warnings",
  info: "Information",
};

const OPERATIONS_SHOWN = 5;

export function headline({ summary, recommendedBump }: Report): string {
  if (summary.total === 0) return "No changes.";
  const counts = `${summary.breaking} breaking, ${plural(summary.warning, "warning")}, ${summary.info} info`;
  const bump = recommendedBump ? ` Recommended version bump: ${recommendedBump}.` : "";
  return `${plural(summary.total, "change")}: ${counts}.${bump}`;
}

export function cutNotice({ summary, changes, nextOffset }: Report): string | undefined {
  if (changes.length >= summary.total && nextOffset === undefined) return undefined;
  const next = nextOffset === undefined ? "" : ` Compare again with offset ${nextOffset} for the next ones.`;
  return `This result was cut: it shows ${changes.length} of ${plural(summary.total, "change")}.${next}`;
}

export function placeOf({ file, path }: ReportedChange): string {
  return file ? `${file}#${path}` : path || "(root)";
}

export function operationsOf(change: ReportedChange, quote = (name: string) => name): string | undefined {
  const shown = change.operations?.slice(0, OPERATIONS_SHOWN) ?? [];
  if (shown.length === 0) return undefined;
  const others = (change.operationCount ?? change.operations?.length ?? 0) - shown.length;
  return shown.map(quote).join(", ") + (others > 0 ? ` and ${others} more` : "");
}

export function exampleOf({ example }: ReportedChange): { label: string; json: string } | undefined {
  if (!example) return undefined;
  const label = example.validIn === "before" ? "Valid before, refused now" : "Refused before, possible now";
  return { label, json: JSON.stringify(example.value ?? null) };
}

/** The facts under a change's message, as plain text. */
export function detailsOf(change: ReportedChange): string[] {
  const operations = operationsOf(change);
  const example = exampleOf(change);
  return [
    `At ${placeOf(change)}`,
    ...(operations ? [`In ${operations}`] : []),
    ...(example ? [`${example.label}: ${example.json}`] : []),
  ];
}

/** Writes out the characters with which a document could start a line, reorder text, or drive a terminal or a CI log. */
export function oneLine(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]|#(?=#(vso)?\[)/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
