import { memo } from "../memo.js";
import { matchesGlob } from "../policy/glob.js";
import { listed } from "../report/wording.js";
import { type Cause, causesOf } from "./causes.js";
import { literal, prose } from "./markdown-text.js";
import type { FormatOptions, Report, ReportedChange } from "./report.js";

/** A change that reaches more operations is told once, not under each of them. */
const MAX_REPEATS = 25;

/** Markdown for the API's users, by operation. It leaves out reworded text, and what the policy excludes. */
export function formatChangelog({ changes }: Report, { exclude = [] }: FormatOptions): string {
  const known = new Map<string, boolean>();
  const isPublic = (operation: string) =>
    memo(known, operation, () => !exclude.some((pattern) => matchesGlob(pattern, operation.replace(/^[A-Z]+ /, ""))));
  const byOperation = new Map<string, ReportedChange[]>();
  const general: ReportedChange[] = [];
  for (const change of changes.filter(concernsUsers)) {
    const operations = change.operations?.filter(isPublic) ?? [];
    if (!change.operations?.length || operations.length > MAX_REPEATS) general.push({ ...change, operations });
    else for (const operation of operations) memo(byOperation, operation, () => []).push(change);
  }
  const byPath = (operation: string) => operation.split(" ").reverse().join(" ");
  const sections = [...byOperation]
    .sort(([first], [second]) => (byPath(first) < byPath(second) ? -1 : 1))
    .map(([operation, own]) => `### ${literal(operation)}\n\n${causesOf(own).map(entry).join("\n")}`);
  if (general.length > 0) {
    const entries = causesOf(general).map((cause) => entry(cause) + reach(cause));
    sections.unshift(`### General\n\n${entries.join("\n")}`);
  }
  return ["## API changelog", ...(sections.length > 0 ? sections : ["No changes."])].join("\n\n");
}

function concernsUsers({ code, severity, excusedBy }: ReportedChange): boolean {
  if (excusedBy) return !excusedBy.startsWith("exclude") || excusedBy.includes("unstable: ");
  return severity !== "info" || (code !== "annotation-changed" && code !== "unresolved-ref");
}

/** A break that the team has excused can still break a client. */
function entry({ severity, directions, message, changes }: Cause): string {
  const label =
    severity === "breaking"
      ? "**Breaking:** "
      : severity === "warning" || changes[0].excusedBy
        ? "**May break:** "
        : "";
  return `- ${label}${prose(message)}${directions.length > 0 ? ` (${directions.join(", ")})` : ""}`;
}

function reach({ changes }: Cause): string {
  const operations = [...new Set(changes.flatMap((change) => change.operations ?? []))].sort();
  return operations.length > 0 ? `\n  - In ${listed(operations.map((name) => literal(name)))}` : "";
}
