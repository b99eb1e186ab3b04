import { causesOf } from "./causes.js";
import { type FormatOptions, oneLine, type Report } from "./report.js";
import { detailsOf, HEADINGS, headline, notices, overview, titleOf } from "./sentences.js";

export function formatText(report: Report, options: FormatOptions): string {
  const causes = causesOf(report.changes);
  const lines = [headline(report)];
  const rules = overview(causes);
  if (rules.length > 0) lines.push("", "Overview", ...rules.map((rule) => `  ${rule}`));
  for (const [index, cause] of causes.entries()) {
    if (cause.severity !== causes[index - 1]?.severity) lines.push("", HEADINGS[cause.severity]);
    lines.push(`  ${titleOf(cause, cause.code)}: ${cause.message}`);
    lines.push(...detailsOf(cause.changes, options).map((detail) => `    ${detail}`));
  }
  const closing = notices(report, options);
  if (closing.length > 0) lines.push("", ...closing);
  return lines.map(oneLine).join("\n");
}
