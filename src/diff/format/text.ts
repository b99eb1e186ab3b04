import { SEVERITIES } from "../result.js";
import { cutNotice, detailsOf, HEADINGS, headline, oneLine, type Report } from "./report.js";

export function formatText(report: Report): string[] {
  const lines = [headline(report)];
  for (const severity of SEVERITIES) {
    const changes = report.changes.filter((change) => change.severity === severity);
    if (changes.length > 0) lines.push("", HEADINGS[severity]);
    for (const change of changes) {
      lines.push(`  ${change.code}${change.direction ? ` (${change.direction})` : ""}: ${change.message}`);
      lines.push(...detailsOf(change).map((detail) => `    ${detail}`));
    }
  }
  const notice = cutNotice(report);
  if (notice) lines.push("", notice);
  return lines.map(oneLine);
}
