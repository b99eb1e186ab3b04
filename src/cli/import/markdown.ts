// A Markdown file as headings and nested lists. Every piece keeps its lines, so that text is carried over as written.
import MarkdownIt from "markdown-it";
import { someOf } from "../../base/text.js";
import type { Note } from "./backlog.js";

const parser = new MarkdownIt({ html: true });
parser.core.ruler.enableOnly(["block"]);

/** Kiro writes a star after the box of an optional task. */
const BOX = /^\[([ xX]?|[^\p{L}\p{N}\s\]]| x|x )\](\\?\*(?=\s))?(?:\s+|(?=[^(:[])|$)/u;
const LOOKS_LIKE_A_BOX = /^\s*(?:[-*+•–—]|\d+[.)])?\s*\[[ xX]?\]\s+\S/;
const FRONT_MATTER = /^---[ \t]*\n(?=\s*[\w-]+:)(.*?)\n---[ \t]*(?:\n|$)/s;

/** From the line `start` up to `end`, counted from 0. */
interface Span {
  start: number;
  end: number;
}

export interface ListItem extends Span {
  /** What stands in its box, "" for a space. Unset without a box. */
  mark?: string;
  optional: boolean;
  /** Its first paragraph, without the box. */
  text: string;
  /** The line after that paragraph. */
  rest: number;
  /** In a numbered list. */
  number?: string;
  children: ListItem[];
}

/** A heading and what follows it, up to the next heading of any level. The first has no heading, and level 0. */
export interface Section extends Span {
  title: string;
  level: number;
  parent?: Section;
  items: ListItem[];
}

export interface Page {
  frontMatter?: string;
  lines: string[];
  sections: Section[];
  /** Fenced code and comments, in which a box is only an example. */
  quoted: Span[];
}

export function parseMarkdown(text: string): Page {
  const source = text.replace(/\r\n?/g, "\n").replaceAll("\u00a0", " ");
  const [head = "", frontMatter] = FRONT_MATTER.exec(source) ?? [];
  const body = head.replace(/[^\n]/g, "") + source.slice(head.length);
  const lines = body.split("\n");
  let section: Section = { title: "", level: 0, start: 0, end: lines.length, items: [] };
  const page: Page = { frontMatter, lines, sections: [section], quoted: [] };
  const open: ListItem[] = [];
  const tokens = parser.parse(body, {});
  for (const [index, token] of tokens.entries()) {
    const [start, end] = token.map ?? [0, 0];
    if (token.type === "heading_open" && token.level === 0) {
      const level = Number(token.tag.slice(1));
      let parent: Section | undefined = section;
      while (parent && parent.level >= level) parent = parent.parent;
      section.end = start;
      section = {
        title: plain(tokens[index + 1]?.content ?? ""),
        level,
        parent,
        start: end,
        end: lines.length,
        items: [],
      };
      page.sections.push(section);
    } else if (token.type === "list_item_open") {
      // A line of dashes under an item's text makes a heading of it.
      const first = tokens[index + 2]?.type === "inline" ? tokens[index + 2] : undefined;
      const [box = "", mark, star] = BOX.exec(first?.content ?? "") ?? [];
      const item: ListItem = {
        start,
        end,
        rest: first?.map?.[1] ?? start,
        text: first?.content.slice(box.length) ?? "",
        mark: mark?.trim().toLowerCase(),
        optional: star !== undefined,
        number: token.info || undefined,
        children: [],
      };
      (open.at(-1)?.children ?? section.items).push(item);
      open.push(item);
    } else if (token.type === "list_item_close") {
      open.pop();
    } else if (
      token.type === "fence" ||
      (token.type === "html_block" && token.content.trimStart().startsWith("<!--"))
    ) {
      page.quoted.push({ start, end });
    }
  }
  return page;
}

/** A heading or an item's text as a title: one line, without emphasis around it, escapes or comments. */
export function plain(text: string): string {
  const line = withoutComments(text).replace(/\s+/g, " ").trim();
  const bare = /^(\*\*|__)(.+)\1$/.exec(line)?.[2];
  return (bare === undefined || bare.includes("**") ? line : bare)
    .split(/(`[^`]*`)/)
    .map((piece, index) => (index % 2 === 1 ? piece : parser.utils.unescapeAll(piece)))
    .join("");
}

/** One that is never closed runs to the end, as in a browser. */
function withoutComments(text: string): string {
  return text.replace(/(`[^`]*`)|<!--.*?(?:-->|$)/gs, "$1");
}

/** The text of these lines, without the `holes` in it and its common indent. */
export function textOf({ lines }: Page, { start, end }: Span, holes: Span[] = []): string {
  const kept: (string | undefined)[] = lines.slice(start, end);
  for (const hole of holes) kept.fill(undefined, Math.max(hole.start - start, 0), Math.max(hole.end - start, 0));
  const left = kept.filter((line) => line !== undefined);
  const indent = left.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return withoutComments(left.map((line) => line.slice(indent).trimEnd()).join("\n"))
    .replace(/\n{3,}/g, "\n\n")
    .trim()
    .replace(/(^|\n\n)(---+|\*\*\*+)$/, "");
}

/** A section with all the sections under it. */
export function spanOf({ sections, lines }: Page, section: Section): Span {
  let last = sections.indexOf(section);
  while ((sections[last + 1]?.level ?? 0) > section.level) last++;
  return { start: section.start, end: sections[last]?.end ?? lines.length };
}

/** A section and those that it stands under, nearest first. */
export function withParents(section: Section): Section[] {
  return section.parent ? [section, ...withParents(section.parent)] : [section];
}

function isBox({ mark }: ListItem): boolean {
  return mark !== undefined;
}

/** The outermost boxes among these items, also those under an item without one. */
export function boxesIn(items: ListItem[]): ListItem[] {
  return items.flatMap((item) => (isBox(item) ? item : boxesIn(item.children)));
}

export function withDescendants(items: ListItem[]): ListItem[] {
  return items.flatMap((item) => [item, ...withDescendants(item.children)]);
}

/** Names the lines that a person would take for tasks, and Markdown does not. */
export function noteStrayBoxes(page: Page, note: Note): void {
  const looks = page.lines.map((line) => LOOKS_LIKE_A_BOX.test(line));
  for (const { start, end } of page.quoted) looks.fill(false, start, end);
  for (const { start } of withDescendants(page.sections.flatMap(({ items }) => items))) looks[start] = false;
  const stray = looks.flatMap((isStray, index) => (isStray ? String(index + 1) : []));
  if (stray.length > 0)
    note(`Boxes that are not in a list, on line ${someOf(stray)}. Start each with "- [ ] ", not indented.`);
}
