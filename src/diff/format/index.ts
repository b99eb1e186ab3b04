import { formatGithub } from "./github.js";
import { formatMarkdown } from "./markdown.js";
import type { Report } from "./report.js";
import { formatText } from "./text.js";

export type { Report } from "./report.js";

const FORMATS = { text: formatText, markdown: formatMarkdown, github: formatGithub };

export type ReportFormat = keyof typeof FORMATS;

/** Renders a result, or a page of one, for people. */
export function formatResult(result: Report, format: ReportFormat = "text"): string {
  return `${FORMATS[format](result).join("\n")}\n`;
}
