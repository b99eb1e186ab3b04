import type { Severity } from "../result.js";
import { cutNotice, detailsOf, headline, oneLine, type Report } from "./report.js";

const COMMANDS: Record<Severity, string> = { breaking: "error", warning: "warning", info: "notice" };

/** GitHub Actions workflow commands: one annotation a change. */
export function formatGithub(report: Report): string[] {
  const annotations = report.changes.map((change) => {
    const file = change.file ? `file=${property(change.file)},` : "";
    const message = [change.message, ...detailsOf(change)].map(data).join("%0A");
    return `::${COMMANDS[change.severity]} ${file}title=${property(change.code)}::${message}`;
  });
  const notice = cutNotice(report);
  return [...annotations, data(headline(report)), ...(notice ? [data(notice)] : [])];
}

function data(text: string): string {
  return oneLine(text).replaceAll("%", "%25");
}

function property(text: string): string {
  return data(text).replaceAll(":", "%3A").replaceAll(",", "%2C");
}
