// The parts that the reports for people share, as plain text.
import { memo } from "../memo.js";
import { listed, quote } from "../report/wording.js";
import { reaches, SEVERITIES, type Severity } from "../result.js";
import type { Cause } from "./causes.js";
import { directionsOf, type FormatOptions, plural, type Report, type ReportedChange } from "./report.js";

export const HEADINGS: Record<Severity, string> = {
  breaking: "Breaking changes",
  warning: "Warnings",
  info: "Information",
};

const OPERATIONS_SHOWN = 5;
const FINGERPRINTS_SHOWN = 8;
/** Up to this many causes fit on a screen without an overview. */
const CAUSES_ON_A_SCREEN = 6;

export function headline({ summary, recommendedBump, changes }: Report): string {
  if (summary.total === 0) return "No changes.";
  const counts = `${summary.breaking} breaking, ${plural(summary.warning, "warning")}, ${summary.info} info`;
  const excused = changes.filter(({ excusedBy }) => excusedBy).length;
  const bump = recommendedBump ? ` Recommended version bump: ${recommendedBump}.` : "";
  return `${plural(summary.total, "change")}: ${counts}${excused > 0 ? ` (${excused} excused by the policy)` : ""}.${bump}`;
}

/** For a long report, one line for each rule above `info`: how often, for whom, and where. */
export function overview(causes: readonly Cause[]): string[] {
  const serious = causes.filter(({ severity }) => severity !== "info");
  if (serious.length <= CAUSES_ON_A_SCREEN) return [];
  const byRule = new Map<string, ReportedChange[]>();
  for (const { severity, code, changes } of serious) {
    const all = memo(byRule, `${severity} ${code}`, () => []);
    for (const change of changes) all.push(change);
  }
  return [...byRule].map(([rule, changes]) => `${changes.length} ${rule}${whereAndForWhom(changes)}`);
}

function whereAndForWhom(changes: readonly ReportedChange[]): string {
  const counts = new Map<string, number>();
  for (const owner of changes.map(ownerOf)) counts.set(owner, (counts.get(owner) ?? 0) + 1);
  const owners = [...counts].sort(([, first], [, second]) => second - first).map(([owner]) => owner);
  const { names, count } = operationsIn(changes);
  // Changes that are written in the operations themselves need no other place.
  const isInline = count === owners.length && owners.every((owner) => names.includes(owner));
  const operations = isInline || count === 1 ? listed(names, "and", 3) : count > 0 && plural(count, "operation");
  const directions = directionsOf(changes).map((direction) => `${direction}s`);
  const whom = [listed(directions), operations].filter(Boolean).join(" of ");
  return `${isInline ? "" : ` at ${listed(owners, "and", 3)}`}${whom && `, affecting ${whom}`}`;
}

/** The component, file or operation in which a change is written; else the part of the document. */
function ownerOf({ file, path, operations = [] }: ReportedChange): string {
  const [, component] = /^\/(?:components\/[^/]+|definitions|\$defs)\/([^/]+)/.exec(path) ?? [];
  const [, part] = /^\/(servers|security)\b/.exec(path) ?? [];
  const operation = operations.length === 1 ? operations[0] : undefined;
  return component ?? file ?? (part && `the ${part}`) ?? operation ?? (path || "the root");
}

/** What a reader should know besides the changes that are shown. */
export function notices(report: Report, { minSeverity = "info" }: FormatOptions): string[] {
  const { summary, changes, nextOffset, unreachedSchemas = [], unmatchedAccepts = [], expiredAccepts = [] } = report;
  const hidden = SEVERITIES.filter((one) => !reaches(one, minSeverity)).reduce((sum, one) => sum + summary[one], 0);
  const next = nextOffset === undefined ? "" : ` Compare again with offset ${nextOffset} for the next ones.`;
  const isCut = changes.length + hidden < summary.total || nextOffset !== undefined;
  const all = (names: string[]) => listed(names, "and", 20);
  return [
    isCut && `This result was cut: it shows ${changes.length} of ${plural(summary.total, "change")}.${next}`,
    hidden > 0 && `Not shown: ${plural(hidden, "change")} below ${minSeverity}.`,
    unreachedSchemas.length > 0 &&
      `Changed, but not compared, since no operation reaches them: ${all(unreachedSchemas.map(quote))}.`,
    expiredAccepts.length > 0 && `No longer accepted, since "until" is over: ${all(expiredAccepts)}.`,
    unmatchedAccepts.length > 0 && `Accepted in the policy, but no change here matches: ${all(unmatchedAccepts)}.`,
  ].filter((notice) => notice !== false);
}

export function titleOf({ directions }: Cause, code: string): string {
  return directions.length > 0 ? `${code} (${directions.join(", ")})` : code;
}

/** The facts under a cause's message. `literal` marks up what is quoted from a document, and `prose` all else. */
export function detailsOf(
  changes: Cause["changes"],
  options: FormatOptions,
  { literal = String, prose = String, json = String }: Record<string, (text: string) => string> = {},
): string[] {
  const [first] = changes;
  // Swagger 2 writes once what its upgrade has in many places.
  const places = changes.map(({ side, file, path, line, column }) => `${side} ${file} ${line ?? path} ${column}`);
  const others = new Set(places).size - 1;
  const line = lineOf(first, options);
  const place = literal(first.file ? `${first.file}#${first.path}` : first.path || "(root)");
  const { names, count } = operationsIn(changes);
  const shown = names.slice(0, OPERATIONS_SHOWN).map((name) => literal(name));
  const example = changes.find((change) => change.example)?.example;
  const label = example?.validIn === "before" ? "Valid before, refused now" : "Refused before, possible now";
  const fingerprints = first.severity === "info" ? [] : changes.flatMap(({ fingerprint }) => fingerprint || []);
  const unlisted = fingerprints.length - FINGERPRINTS_SHOWN;
  return [
    `At ${place}${line ? ` (${prose(line)})` : ""}${others > 0 ? ` and ${plural(others, "more place")}` : ""}`,
    count > 0 && `In ${shown.join(", ")}${count > shown.length ? ` and ${count - shown.length} more` : ""}`,
    example && `${label}: ${json(JSON.stringify(example.value ?? null))}`,
    first.excusedBy && `Excused by ${prose(first.excusedBy)}`,
    fingerprints.length > 0 &&
      `${fingerprints.length > 1 ? "Fingerprints" : "Fingerprint"} ${literal(fingerprints.slice(0, FINGERPRINTS_SHOWN).join())}` +
        (unlisted > 0 ? ` and ${unlisted} more, which the JSON result has` : ""),
  ].filter((detail): detail is string => Boolean(detail));
}

function lineOf({ side = "after", file, line, column }: ReportedChange, { roots }: FormatOptions): string | undefined {
  const name = file ?? roots?.[side];
  if (line === undefined) return undefined;
  return `${side === "before" ? "was " : ""}${name ? `${name}:${line}:${column ?? 1}` : `line ${line}`}`;
}

function operationsIn(changes: readonly ReportedChange[]): { names: string[]; count: number } {
  const names = new Set<string>();
  let count = 0;
  for (const { operations = [], operationCount = 0 } of changes) {
    for (const operation of operations) names.add(operation);
    count = Math.max(count, operationCount, names.size);
  }
  return { names: [...names].sort(), count };
}
