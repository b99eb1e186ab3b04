import { type Cause, causesOf } from "./causes.js";
import { code, literal, prose } from "./markdown-text.js";
import { type FormatOptions, plural, type Report } from "./report.js";
import { detailsOf, HEADINGS, headline, notices, overview, titleOf } from "./sentences.js";

/** GitHub takes 65,536 characters for a comment. Counting bytes, with room for the last line, is safe on any count. */
const MAX_BYTES = 65_000;

export function formatMarkdown(report: Report, options: FormatOptions): string {
  const causes = causesOf(report.changes);
  const blocks = [`## API changes\n\n${prose(headline(report))}`];
  let room = MAX_BYTES - Buffer.byteLength(blocks.join());
  const fits = (block: string) => {
    room -= Buffer.byteLength(block) + 1;
    return room >= 0;
  };
  const closing = notices(report, options)
    .map((notice) => `\n> ${prose(notice)}`)
    .filter(fits);
  const rules = overview(causes).map((rule, index) => `${index === 0 ? "\n" : ""}- ${prose(rule)}`);
  blocks.push(...rules.filter(fits));

  let left = report.changes.length;
  for (const [index, cause] of causes.entries()) {
    const heading = cause.severity === causes[index - 1]?.severity ? "" : `\n### ${HEADINGS[cause.severity]}\n\n`;
    const block = heading + item(cause, options);
    if (!fits(block)) break;
    blocks.push(block);
    left -= cause.changes.length;
  }
  if (left > 0)
    closing.unshift(`\n> ${plural(left, "more change")} did not fit in a comment. The text format shows all.`);
  return [...blocks, ...closing].join("\n");
}

function item(cause: Cause, options: FormatOptions): string {
  // As JSON, an escaped "<" means the same, and no renderer can take it for a tag.
  const json = (text: string) => code(text.replaceAll("<", "\\u003c"));
  const details = detailsOf(cause.changes, options, { literal, prose, json });
  return [`- ${titleOf(cause, code(cause.code))}: ${prose(cause.message)}`, ...details].join("\n  - ");
}
