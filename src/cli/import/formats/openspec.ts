// A change of OpenSpec: tasks.md has "- [ ] 1.2 …" under numbered headings, beside proposal.md, design.md and specs/.

import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Backlog, Note } from "../backlog.js";
import { folderNameOf, type Input, kindOf, neighbourOf } from "../input.js";
import type { Section } from "../markdown.js";
import { boxesIn, noteStrayBoxes, parseMarkdown, plain } from "../markdown.js";
import { documentsBeside, groupOf, identifier, notesOf, putInOrder, taskOf } from "./boxes.js";
import { FOR_PROSE, proseOf } from "./checklist.js";
import { planFiles } from "./planned-files.js";

/** "1.2 Text" and "3. Text", but not "3 retries are enough". */
export function numbered(text: string): { number?: string; text: string } {
  const [whole = "", stars = "", number] = /^(\*\*)?(\d+(?:\.\d+)+[a-z]?|\d+(?=[.)]))[.):]?(\*\*)?\s+/.exec(text) ?? [];
  return { number, text: (whole.trimEnd().endsWith("**") ? "" : stars) + text.slice(whole.length) };
}

export function readOpenSpec(input: Input, note: Note): Backlog {
  const page = parseMarkdown(input.text);
  const identify = identifier();
  const used = new Set<Section>();
  const groups = page.sections.flatMap((section) => {
    const boxes = boxesIn(section.items).filter(({ text }) => plain(numbered(text).text));
    if (boxes.length === 0) return [];
    used.add(section);
    const items = boxes.map((box) => {
      const { number, text } = numbered(box.text);
      const task = taskOf(page, box, text);
      return { ...task, ...identify(task.title, section, number) };
    });
    return groupOf(page, section, boxes, items);
  });
  const items = groups.flatMap((group) => group.items);
  if (items.length === 0) throw new Error(`It has no task such as "- [ ] 1.1 …". ${FOR_PROSE}`);
  planFiles(items);
  putInOrder(items.map((item) => [item]));
  noteStrayBoxes(page, note);

  const proposal = neighbourOf(input, "proposal.md");
  const prose = proseOf(page, used);
  const rest = proposal ? notesOf(prose) : [];
  const documents = [...documentsBeside(input, ["design.md"], specsBeside(input)), ...rest];
  return { title: folderNameOf(input), description: proposal ?? prose, groups, documents };
}

function specsBeside({ path }: Input): string[] {
  const folder = join(dirname(path), "specs");
  const names = kindOf(folder) === "folder" ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  return names.flatMap((name) => (name.endsWith(".md") ? `specs/${name.replaceAll("\\", "/")}` : [])).sort();
}
