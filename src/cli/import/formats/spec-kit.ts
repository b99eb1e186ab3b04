// spec-kit's tasks.md: "- [ ] T012 [P] [US1] Create the model in src/user.py (depends on T003)", under phases.

import { type Backlog, type Group, type Item, type Note, paragraphs } from "../backlog.js";
import { folderNameOf, type Input, neighbourOf } from "../input.js";
import type { ListItem, Page, Section } from "../markdown.js";
import { boxesIn, noteStrayBoxes, parseMarkdown, spanOf, textOf, withParents } from "../markdown.js";
import { documentsBeside, headingOf, identifier, MARKS, notesOf, putInOrder, stepsOf, taskOf } from "./boxes.js";
import { noteOtherBoxes, proseOf } from "./checklist.js";
import { planFiles } from "./planned-files.js";

const LABELS = /(?:[\s*`]*\[[\w ,+/-]{1,20}\](?!\()[*`]*)*/.source;
const TASK = new RegExp(
  `^(?<before>${LABELS})[\\s*[✅]*(?<id>T(?:-?\\d+[a-zA-Z]?(?:[.-]\\d+)?|XXX))(?![\\w]|\\s*[-–,]\\s*T\\d)[\\]*:.]*(?<after>${LABELS})[\\s:–—-]*(?<text>.*)$`,
  "s",
);
const DEPENDS = /\b(?:depends on|blocked by|dependencies|requires)[\s:*]*((?:T\d+[a-z]?(?:[\s,&+–-]|and)*)+)/gi;
const PHASE = /^\W*(phase|fase|étape|etapa|阶段|フェーズ)\s*[\dN]/i;
const PRIORITIES = ["critical", "high", "medium"] as const;

interface Found {
  number: string;
  labels: string[];
  task: Omit<Item, "id">;
  /** Unset where the task is a heading. */
  box?: ListItem;
}

function taskLineOf(line: string): { number: string; labels: string[]; text: string } | undefined {
  const { id, before = "", after = "", text = "" } = TASK.exec(line)?.groups ?? {};
  // "**T001: Title**" leaves its closing stars behind.
  const balanced = text.split("**").length % 2 === 0 ? text.replace("**", "") : text;
  return id && text.trim()
    ? { number: id, labels: (before + after).match(/(?<=\[)[^\]]+/g) ?? [], text: balanced }
    : undefined;
}

/** The boxes, or the items of a list that has none but starts each with an id and a colon. */
function candidatesIn({ items }: Section): ListItem[] {
  const boxes = boxesIn(items);
  return boxes.length === 0 && items.every(({ text }) => /^\W*T\d+\W*:/.test(text)) ? items : boxes;
}

export function countSpecKitTasks({ sections }: Page): number {
  return sections
    .flatMap((section) => [section.title, ...candidatesIn(section).map(({ text }) => text)])
    .filter(taskLineOf).length;
}

/** Some files give each task a heading, with its steps or its box below. */
function headingTask(page: Page, section: Section): Found | undefined {
  const line = taskLineOf(section.title.replace(/^\[[ xX]\]\s*/, ""));
  const boxes = boxesIn(section.items);
  if (!line || boxes.some(({ text }) => taskLineOf(text))) return undefined;
  const isDone = /^\[x\]|✅/i.test(section.title) || (boxes.length > 0 && boxes.every(({ mark }) => mark === "x"));
  const [, title = "", parallel] = /^(.*?)( \[P\])?$/.exec(line.text) ?? [];
  const task = { title, description: textOf(page, spanOf(page, section), boxes), steps: stepsOf(page, boxes) };
  return {
    ...line,
    labels: parallel ? ["P", ...line.labels] : line.labels,
    task: { ...task, status: MARKS[isDone ? "x" : ""] },
  };
}

/** Under the page's title, and more than a wrapper such as "Phases". */
function isOwnGroup({ level, title }: Section): boolean {
  return level >= 2 && !/^(phases|tasks|task list|task breakdown)$/i.test(title);
}

function phaseOf(section: Section): Section {
  const line = withParents(section);
  return line.find(({ title }) => PHASE.test(title)) ?? line.findLast(isOwnGroup) ?? section;
}

export function readSpecKit(input: Input, note: Note): Backlog {
  const page = parseMarkdown(input.text);
  const identify = identifier();
  const phases = new Map<Section, Group>();
  const phaseByNumber = new Map<string, Section>();
  const [stages, skipped, used]: [Item[][], Section[], Set<Section>] = [[], [], new Set()];
  let parallelIn: Section | undefined;
  for (const section of page.sections) {
    const heading = headingTask(page, section);
    const home = heading ? (section.parent ?? section) : section;
    const phase = phaseOf(home);
    const boxes = (heading ? [] : candidatesIn(section)).map((box): Found | undefined => {
      const line = taskLineOf(box.text);
      return line && { ...line, box, task: taskOf(page, box, line.text) };
    });
    const taken: ListItem[] = [];
    for (const found of heading ? [heading] : boxes) {
      // A closing checklist may repeat the ids.
      const earlier = found && phaseByNumber.get(found.number);
      if (!found?.task.title || (earlier && earlier !== phase && !PHASE.test(phase.title))) {
        skipped.push(section);
        continue;
      }
      const { number, labels, task, box } = found;
      const tags = labels.filter((label) => label !== "P");
      const item: Item = { ...task, ...identify(task.title, section, number), tags, priority: priorityOf(phase) };
      const group = phases.get(phase) ?? {
        title: phase.title || "Tasks",
        description: phase === section ? "" : textOf(page, phase),
        items: [],
      };
      group.items.push(item);
      phases.set(phase, group);
      phaseByNumber.set(number, phase);
      if (box) taken.push(box);
      used.add(phase).add(section);
      // A subheading ends a run of parallel tasks: tests come before what they test.
      if (labels.includes("P") && parallelIn === home) stages.at(-1)?.push(item);
      else stages.push([item]);
      parallelIn = labels.includes("P") ? home : undefined;
    }
    const group = phases.get(phase);
    const text = group && !heading ? textOf(page, section, taken) : "";
    if (group && text)
      group.description = paragraphs(group.description, section !== phase && `### ${section.title}`, text);
    if (group) used.add(section);
  }
  const items = stages.flat();
  if (items.length === 0)
    throw new Error('It has no task such as "- [ ] T001 …". For other boxes, give --from markdown.');
  addStatedDependencies(items);
  planFiles(items);
  putInOrder(stages);
  noteOtherBoxes(skipped, note);
  noteStrayBoxes(page, note);

  const specification = neighbourOf(input, "spec.md");
  const prose = proseOf(page, used);
  const rest = specification ? notesOf(prose) : [];
  return {
    title: headingOf(page)?.replace(/^(implementation )?tasks\b[\s:–—-]*/i, "") || folderNameOf(input),
    description: specification ?? prose,
    groups: [...phases.values()],
    documents: [...documentsBeside(input, ["plan.md"], ["data-model.md", "research.md", "quickstart.md"]), ...rest],
  };
}

/** "(Priority: P1)" in a user story's heading. */
function priorityOf({ title }: Section): Item["priority"] {
  const rank = /\bpriority\W{1,3}P(\d)/i.exec(title)?.[1];
  return rank === undefined ? undefined : (PRIORITIES[Number(rank)] ?? "low");
}

function addStatedDependencies(items: Item[]): void {
  const ids = items.map(({ id }) => id);
  const places = new Map(ids.map((id, index) => [id, index]));
  for (const item of items) {
    const lists = [...`${item.title}\n${item.description ?? ""}`.matchAll(DEPENDS)].map(([, list]) => list).join(",");
    item.after = [...lists.matchAll(/(T\d+[a-z]?)(?:\s*[–-]\s*(T\d+[a-z]?))?/g)].flatMap(
      ([, first = "", last = first]) => {
        const from = places.get(first);
        const to = places.get(last);
        return from === undefined || to === undefined ? [first, last] : ids.slice(from, to + 1);
      },
    );
  }
}
