// A spec of Kiro: tasks.md has "- [ ] 2.1 …" with bullets and "_Requirements: 1.2_", beside requirements.md and design.md.

import { unique } from "../../../base/lists.js";
import { someOf } from "../../../base/text.js";
import type { Backlog, Group, Item, Note } from "../backlog.js";
import { folderNameOf, type Input, neighbourOf } from "../input.js";
import type { ListItem, Page, Section } from "../markdown.js";
import { boxesIn, noteStrayBoxes, parseMarkdown, plain, textOf, withDescendants } from "../markdown.js";
import { documentsBeside, groupOf, identifier, notesOf, putInOrder, taskOf } from "./boxes.js";
import { FOR_PROSE, noteOtherBoxes, proseOf } from "./checklist.js";
import { numbered } from "./openspec.js";
import { planFiles } from "./planned-files.js";

export const CITATION =
  /^[ \t*_-]*(?:Validates\W{1,4})?(?:Requirements?|Requisitos?|要件|需求)(?:[*_]*[:：]|(?= \d))(.*)$/gim;
const REQUIREMENT = /^\W*(?:Requirement|Requisito|Req|要件|需求)?[\s-]*(\d+)\b(?!\.\d)/i;
/** A bullet all in italics, such as "_Requirements: 1.1_", says something about the task, and is no step. */
const ASIDE = /^(_[^_].*_|\*[^*].*\*)$/s;

/** The criteria of requirements.md, by "2.3", and by "2" for all of a requirement's. */
function criteriaIn(requirements: string): Map<string, string[]> {
  const criteria = new Map<string, string[]>();
  const numberOf = (section?: Section): string | undefined =>
    section && (REQUIREMENT.exec(section.title)?.[1] ?? numberOf(section.parent));
  for (const section of parseMarkdown(requirements).sections) {
    const requirement = numberOf(section);
    const counted = section.items.filter(({ number, text }) => number ?? numbered(text).number);
    const all: string[] = [];
    for (const [index, item] of (counted.length > 0 ? counted : section.items).entries()) {
      const { number, text } = numbered(item.text);
      const criterion = [text, ...withDescendants(item.children).map((each) => `- ${each.text}`)].map(plain).join("\n");
      const id = number?.includes(".") ? number : `${requirement}.${index + 1}`;
      if (!criteria.has(id)) criteria.set(id, [criterion]);
      all.push(criterion);
    }
    if (requirement) criteria.set(requirement, [...(criteria.get(requirement) ?? []), ...all]);
  }
  return criteria;
}

/** "1.1, 2.1-2.3" as its four ids. Words without a number, as "All", come back as they are. */
function citedIn(text: string): string[] {
  return [...text.matchAll(CITATION)].flatMap(([, list = ""]) => {
    const ids = [...list.matchAll(/(\d+)(?:\.(\d{1,3})(?:\s*[-–]\s*\1\.(\d{1,3}))?)?/g)].flatMap(
      ([whole, major, from, to]) =>
        to === undefined
          ? whole
          : Array.from({ length: Number(to) - Number(from) + 1 }, (_, n) => `${major}.${Number(from) + n}`),
    );
    return ids.length > 0 ? ids : JSON.stringify(list.replace(/[*_]/g, "").trim());
  });
}

const subtasksOf = (box: ListItem): ListItem[] => boxesIn(box.children).filter(({ text }) => numbered(text).number);

/** Each task with the subtasks that follow it without an indent: "2." and then "2.1". */
function families(boxes: ListItem[]): [ListItem, ...ListItem[]][] {
  const found: [ListItem, ...ListItem[]][] = [];
  for (const box of boxes) {
    const last = found.at(-1);
    if (last && numbered(box.text).number?.startsWith(`${numbered(last[0].text).number}.`)) last.push(box);
    else found.push([box]);
  }
  return found;
}

function ownTextOf(page: Page, box: ListItem): string {
  return textOf(page, { start: box.start + 1, end: box.end }, subtasksOf(box));
}

export function readKiro(input: Input, note: Note): Backlog {
  const page = parseMarkdown(input.text);
  const requirements = neighbourOf(input, "requirements.md");
  const criteria = criteriaIn(requirements ?? "");
  const identify = identifier();
  const [items, optional, unknown]: [Item[], Set<Item>, string[]] = [[], new Set(), []];

  function itemOf(box: ListItem, section: Section, parent?: ListItem): Item {
    const { number, text } = numbered(box.text);
    const isStep = (child: ListItem): boolean =>
      !ASIDE.test(child.text) && citedIn(child.text.split("\n")[0] ?? "").length === 0;
    const task = taskOf(page, box, text, box.children.filter(isStep));
    const own = citedIn(ownTextOf(page, box));
    const cited = unique(own.length > 0 || !parent ? own : citedIn(ownTextOf(page, parent)));
    const item: Item = {
      ...task,
      ...identify(task.title, section, number),
      acceptanceCriteria: unique(cited.flatMap((id) => criteria.get(id) ?? [])),
      // Kiro's dash is a task that it has begun.
      ...(box.mark === "-" && { status: { kind: "started", word: "in progress" } }),
      ...((box.optional || parent?.optional) && { tags: ["optional"], priority: "low" }),
    };
    if (item.tags) optional.add(item);
    unknown.push(...cited.filter((id) => !criteria.get(id)?.length).map((id) => `${id} (task ${item.id})`));
    items.push(item);
    return item;
  }

  const hasNumbers = page.sections.some((section) => boxesIn(section.items).some(({ text }) => numbered(text).number));
  const isTask = ({ text, number }: ListItem): boolean =>
    plain(numbered(text).text) !== "" && (!hasNumbers || (number ?? numbered(text).number) !== undefined);
  const [groups, skipped, used]: [Group[], Section[], Set<Section>] = [[], [], new Set()];
  for (const section of page.sections) {
    const boxes = boxesIn(section.items).filter(isTask);
    skipped.push(...boxesIn(section.items).flatMap((box) => (isTask(box) ? [] : section)));
    if (boxes.length === 0) continue;
    used.add(section);
    // A task with subtasks is an epic. The others share their heading's, which stands where the first of them does.
    const single = groupOf(page, section, boxes, []);
    for (const [box, ...unindented] of families(boxes)) {
      const subtasks = [...subtasksOf(box).filter(isTask), ...unindented];
      if (subtasks.length > 0) {
        const { title, description } = taskOf(page, box, box.text, subtasks);
        groups.push({ title, description, items: subtasks.map((each) => itemOf(each, section, box)) });
      } else {
        if (single.items.length === 0) groups.push(single);
        single.items.push(itemOf(box, section));
      }
    }
  }
  if (items.length === 0) throw new Error(`It has no task such as "- [ ] 1. …". ${FOR_PROSE}`);
  planFiles(items);
  putInOrder(
    items.map((item) => [item]),
    optional,
  );
  const why =
    requirements === undefined ? "there is no requirements.md beside it" : "requirements.md does not number them so";
  if (unknown.length > 0) note(`The requirements ${someOf(unknown)}: ${why}.`);
  noteOtherBoxes(skipped, note);
  noteStrayBoxes(page, note);

  const prose = proseOf(page, used);
  const rest = requirements ? notesOf(prose) : [];
  const documents = [...documentsBeside(input, ["design.md"]), ...rest];
  return { title: folderNameOf(input), description: requirements ?? prose, groups, documents };
}
