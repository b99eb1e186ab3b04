import { SEVERITIES } from "../result.js";
import {
  cutNotice,
  exampleOf,
  HEADINGS,
  headline,
  oneLine,
  operationsOf,
  placeOf,
  type Report,
  type ReportedChange,
} from "./report.js";

export function formatMarkdown(report: Report): string[] {
  const lines = ["## API changes", "", prose(headline(report))];
  for (const severity of SEVERITIES) {
    const changes = report.changes.filter((change) => change.severity === severity);
    if (changes.length > 0) lines.push("", `### ${HEADINGS[severity]}`, "");
    for (const change of changes) lines.push(...item(change));
  }
  const notice = cutNotice(report);
  if (notice) lines.push("", `> ${prose(notice)}`);
  return lines;
}

function item(change: ReportedChange): string[] {
  const operations = operationsOf(change, literal);
  const example = exampleOf(change);
  return [
    `- ${code(change.code)}${change.direction ? ` (${prose(change.direction)})` : ""}: ${prose(change.message)}`,
    `  - At ${literal(placeOf(change))}`,
    ...(operations ? [`  - In ${operations}`] : []),
    // As JSON, an escaped "<" means the same, and no renderer can take it for a tag.
    ...(example ? [`  - ${example.label}: ${code(example.json.replaceAll("<", "\\u003c"))}`] : []),
  ];
}

const ENTITIES: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;", "@": "@&#8203;" };

/** Besides markup, this defuses the mentions and bare links that GitHub would act on. */
function prose(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]|~#$]|:(?=\/\/)|(?<=www)\./gi, "\\$&")
    .replace(/[<>&@]/g, (character) => ENTITIES[character] ?? character);
}

/** A code span where that is plainly safe, and escaped prose otherwise. */
function literal(text: string): string {
  return /[<`|[]/.test(text) ? prose(text) : code(text);
}

function code(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = "`".repeat(longestRun + 1);
  const padding = longestRun > 0 || text === "" ? " " : "";
  return fence + padding + oneLine(text) + padding + fence;
}
