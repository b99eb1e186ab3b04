import { reaches } from "../result.js";
import { formatChangelog } from "./changelog.js";
import { formatGithub } from "./github.js";
import { formatGitlab } from "./gitlab.js";
import { formatJunit } from "./junit.js";
import { formatMarkdown } from "./markdown.js";
import type { FormatOptions, Report } from "./report.js";
import { formatSarif } from "./sarif.js";
import { formatText } from "./text.js";

export type { FormatOptions, Report } from "./report.js";

const FORMATS = {
  text: formatText,
  markdown: formatMarkdown,
  changelog: formatChangelog,
  github: formatGithub,
  sarif: formatSarif,
  junit: formatJunit,
  gitlab: formatGitlab,
} satisfies Record<string, (report: Report, options: FormatOptions) => string>;

export type ReportFormat = keyof typeof FORMATS;

/** Renders a result, or a page of one, for people or for a CI system. */
export function formatResult(result: Report, format: ReportFormat = "text", options: FormatOptions = {}): string {
  const changes = result.changes.filter(({ severity }) => reaches(severity, options.minSeverity ?? "info"));
  return `${FORMATS[format]({ ...result, changes }, options)}\n`;
}
