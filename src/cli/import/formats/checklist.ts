// Any Markdown checklist: headings are epics, boxes are tickets, and boxes under those are steps.
import { parse } from "node:path";
import { groupBy } from "../../../base/lists.js";
import { someOf } from "../../../base/text.js";
import { type Backlog, hasEnded, holdsBack, type Note, paragraphs } from "../backlog.js";
import type { Input } from "../input.js";
import type { Page, Section } from "../markdown.js";
import { boxesIn, noteStrayBoxes, parseMarkdown, plain, textOf, withParents } from "../markdown.js";
import { groupOf, headingOf, identifier, taskOf } from "./boxes.js";

export const FOR_PROSE = "To make tickets of prose, hand it to an agent with the `plan` prompt.";

/** Where the file has no box at all, its list items are the tickets. */
export function readChecklist(input: Input, note: Note): Backlog {
  const page = parseMarkdown(input.text);
  const hasBoxes = page.sections.some(({ items }) => boxesIn(items).length > 0);
  const identify = identifier();
  const tasksIn = ({ items }: Section) => (hasBoxes ? boxesIn(items) : items).filter(({ text }) => plain(text));
  const sections = page.sections.filter((section) => tasksIn(section).length > 0);
  if (sections.length === 0) throw new Error(`It has no list of tasks. ${FOR_PROSE}`);
  const namesakes = groupBy(sections, ({ title }) => title);
  const groups = sections.map((section) => {
    const boxes = tasksIn(section);
    const hold = withParents(section).find(({ title }) => holdsBack(title));
    const items = boxes.map((box) => {
      const task = hasBoxes ? taskOf(page, box) : taskOf(page, box, box.text, box.children);
      const held = hold && !hasEnded(task) && { status: { kind: "held" as const, word: hold.title } };
      return { ...task, ...held, id: identify(task.title, section).id };
    });
    const group = groupOf(page, section, boxes, items);
    const isAmbiguous = namesakes.get(section.title)?.length !== 1 && section.parent?.title;
    return isAmbiguous ? { ...group, title: `${section.parent?.title}: ${section.title}` } : group;
  });
  noteStrayBoxes(page, note);
  const description =
    proseOf(page, new Set(sections)) ?? groups.find(({ title }) => title === headingOf(page))?.description;
  return { title: headingOf(page) ?? parse(input.path).name, description, groups };
}

/** What a page says outside these sections. */
export function proseOf(page: Page, used: Set<Section>): string | undefined {
  const texts = page.sections.map((section) => {
    const text = used.has(section) ? "" : textOf(page, section);
    return text && section.level > 1 ? `${"#".repeat(section.level)} ${section.title}\n\n${text}` : text;
  });
  return paragraphs(...texts);
}

/** In a format whose tasks have ids, a box without one is something to check, and no task. */
export function noteOtherBoxes(skipped: Section[], note: Note): void {
  const counts = [...groupBy(skipped, ({ title }) => title)].map(([title, all]) => `${all.length} under "${title}"`);
  if (counts.length > 0)
    note(`Boxes that are not tasks: ${someOf(counts)}. --from markdown makes a ticket of every box.`);
}
