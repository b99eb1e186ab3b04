export function page(title: string, ...blocks: string[]): string {
  const notice = "<!-- Written by `npm run generate`. Change the source, not this file. -->";
  return `${[notice, `# ${title}`, ...blocks].filter(Boolean).join("\n\n")}\n`;
}

export const code = (text: unknown): string => `\`${text}\``;

/** Text that was not written as Markdown. What it has in backticks stays code. */
export function prose(text: string): string {
  return text.replace(/`[^`]*`|[<*$]/g, (match) => (match.length > 1 ? match : `\\${match}`));
}

export function table(headings: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(line)].join("\n");
}
