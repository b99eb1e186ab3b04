// What the Markdown of a tracker's issue holds beside prose.
import type { ListItem, Page, Section } from "../markdown.js";
import { boxesIn, parseMarkdown, plain, textOf } from "../markdown.js";
import { type Step, stepsOf } from "./boxes.js";

const CRITERIA = /^\W*(acceptance criteria|definition of done)\b/i;

const isUnderCriteria = (section?: Section): boolean =>
  section !== undefined && (CRITERIA.test(section.title) || isUnderCriteria(section.parent));

export function wordingOf(page: Page, item: ListItem): string {
  return `${plain(item.text)}\n${textOf(page, { start: item.rest, end: item.end })}`.trim();
}

/** From a field of their own, a list or one text. Without it, from the list under such a heading in `body`. */
export function criteriaOf(field: string | null | undefined, body: string | null | undefined): string[] {
  if (field?.trim()) {
    const page = parseMarkdown(field);
    const found = page.sections.flatMap((section) => [
      textOf(page, section, section.items).replace(/^.*:$/gm, "").trim(),
      ...section.items.map((item) => wordingOf(page, item)),
    ]);
    return found.some(Boolean) ? found.filter(Boolean) : [field];
  }
  if (!body || !/acceptance criteria|definition of done/i.test(body)) return [];
  const page = parseMarkdown(body);
  return page.sections.filter(isUnderCriteria).flatMap(({ items }) => items.map((item) => wordingOf(page, item)));
}

/** The boxes that are not criteria. */
export function taskListOf(body: string | null | undefined): Step[] {
  if (!body || !/\[[ xX]\]/.test(body)) return [];
  const page = parseMarkdown(body);
  return page.sections.flatMap((section) => (isUnderCriteria(section) ? [] : stepsOf(page, boxesIn(section.items))));
}
