// What the formats that are Markdown checklists share.
import { type Document, type Group, hasEnded, type Item, paragraphs, type Status } from "../backlog.js";
import { dependencyBudget } from "../dependencies.js";
import { fingerprintOf, uniqueIds } from "../identity.js";
import { type Input, neighbourOf } from "../input.js";
import type { ListItem, Page, Section } from "../markdown.js";
import { boxesIn, plain, textOf } from "../markdown.js";

/** Beyond "x", as Obsidian and Kiro use them. */
export const MARKS: Record<string, Status> = {
  "": { kind: "open", word: "" },
  "!": { kind: "open", word: "" },
  x: { kind: "done", word: "done" },
  "✓": { kind: "done", word: "done" },
  "✔": { kind: "done", word: "done" },
  "✅": { kind: "done", word: "done" },
  "/": { kind: "started", word: "in progress" },
  "~": { kind: "started", word: "in progress" },
  "-": { kind: "cancelled", word: "cancelled" },
  ">": { kind: "held", word: "deferred" },
  "?": { kind: "held", word: "in question" },
};

export type Step = Exclude<NonNullable<Item["steps"]>[number], string>;

/** A list item as a step. Boxes under it are steps too, and what else is under it is its detail. */
export function stepsOf(page: Page, items: ListItem[]): Step[] {
  return items.flatMap((item) => {
    const inner = boxesIn(item.children);
    const detail = textOf(page, { start: item.rest, end: item.end }, inner);
    const step = { title: plain(item.text), detail, completed: MARKS[item.mark ?? ""]?.kind === "done" };
    return [...(step.title ? [step] : []), ...stepsOf(page, inner)];
  });
}

/** Splits an item's text where its writer began a new thought, and not where an editor wrapped the line. */
function titleAndRest(text: string): [title: string, rest: string] {
  const end = text.search(/(?<=[.:!?]|\*\*| {2}|\\)\n|\n(?=\s*(\*\*|_|[\w ]{1,30}: ))/);
  return end < 0
    ? [plain(text), ""]
    : [plain(text.slice(0, end).replace(/\\$/, "")), text.slice(end).replace(/^ +/gm, "").trim()];
}

/** A box as a task. `text` is its text without the id, and `parts` are its steps: by default, the boxes under it. */
export function taskOf(page: Page, box: ListItem, text = box.text, parts = boxesIn(box.children)): Omit<Item, "id"> {
  const [title, rest] = titleAndRest(text);
  const description = paragraphs(rest, textOf(page, { start: box.rest, end: box.end }, parts));
  const mark = box.mark || (/^~~.*~~$/.test(title) ? "-" : "");
  const status = MARKS[mark] ?? { kind: "held", word: `[${mark}]` };
  return { title, description, steps: stepsOf(page, parts), status };
}

/** Gives tasks their id and key: the number that the file gives, else one made of the heading and the title. */
export function identifier(): (title: string, section: Section, number?: string) => { id: string; key: string } {
  const unique = uniqueIds();
  return (title, section, number) => {
    const id = unique(number ?? fingerprintOf(`${section.title}\n${title}`));
    return { id, key: id };
  };
}

/** A section as an epic, whose description is what it says beside its tasks. */
export function groupOf(page: Page, section: Section, boxes: ListItem[], items: Item[]): Group {
  return { title: section.title || "Tasks", description: textOf(page, section, boxes), items };
}

export function headingOf({ sections }: Page): string | undefined {
  return sections.find(({ level }) => level === 1)?.title || undefined;
}

export function documentsBeside(input: Input, linked: string[], others: string[] = []): Document[] {
  return [...linked, ...others].flatMap((title) => {
    const content = neighbourOf(input, title);
    return content === undefined ? [] : { title, content, linked: linked.includes(title) };
  });
}

/** The prose of tasks.md, where another file is the description. */
export function notesOf(prose: string | undefined): Document[] {
  return prose ? [{ title: "Notes in tasks.md", content: prose, linked: false }] : [];
}

/** Each stage waits for the one before it. Finished and `optional` tasks hold up nothing. */
export function putInOrder(stages: Item[][], optional = new Set<Item>()): void {
  const spend = dependencyBudget();
  let previous: string[] = [];
  for (const stage of stages) {
    const open = stage.filter((item) => !hasEnded(item));
    for (const item of open) item.after = [...(item.after ?? []), ...spend(previous)];
    const needed = open.filter((item) => !optional.has(item)).map(({ id }) => id);
    if (needed.length > 0) previous = needed;
  }
}
