import { shortHash } from "../report/fingerprint.js";
import type { Severity } from "../result.js";
import { type FormatOptions, positionAfter, type Report } from "./report.js";

const LEVELS: Record<Severity, string> = { breaking: "critical", warning: "minor", info: "info" };

/** GitLab's code quality report, with one entry for each change. */
export function formatGitlab({ changes }: Report, options: FormatOptions): string {
  const entries = changes.map((change) => {
    const {
      code,
      severity,
      message,
      direction,
      path,
      fingerprint = shortHash(`${direction} ${path} ${message}`),
    } = change;
    const { file = "document", line = 1 } = positionAfter(change, options);
    return {
      description: message,
      check_name: code,
      fingerprint,
      severity: LEVELS[severity],
      location: { path: file, lines: { begin: line } },
    };
  });
  return JSON.stringify(entries, null, 2);
}
