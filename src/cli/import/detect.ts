// Which file a folder stands for, and which format a file is in.
import { readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { someOf } from "../../base/text.js";
import { type Format, THE_FORMATS } from "./format-names.js";
import { FOR_PROSE } from "./formats/checklist.js";
import { CITATION } from "./formats/kiro.js";
import { countSpecKitTasks } from "./formats/spec-kit.js";
import { type Input, kindOf } from "./input.js";
import { boxesIn, parseMarkdown } from "./markdown.js";

const MARKDOWN: Format[] = ["spec-kit", "openspec", "kiro", "markdown"];

/** Where each tool keeps its work, from the repository's folder or one of its own. "*" is any folder. */
const PLACES: [string, Format[]][] = [
  ...["*", "specs/*"].map((folder): [string, Format[]] => [`${folder}/tasks.md`, MARKDOWN]),
  [".kiro/specs/*/tasks.md", ["kiro"]],
  ...["changes", "openspec/changes"].map((folder): [string, Format[]] => [`${folder}/*/tasks.md`, ["openspec"]]),
  ...["", ".beads/"].map((folder): [string, Format[]] => [`${folder}issues.jsonl`, ["beads"]]),
  ...["", "tasks/", ".taskmaster/tasks/"].map((folder): [string, Format[]] => [`${folder}tasks.json`, ["task-master"]]),
];

function isBacklogFolder(folder: string): boolean {
  const has = (name: string): boolean => kindOf(join(folder, name)) !== undefined;
  const isNamedSo = /^\.?backlog$/.test(basename(resolve(folder))) && (has("tasks") || has("config.yml"));
  return (
    isNamedSo || (has("tasks") && readdirSync(join(folder, "tasks")).some((name) => /^\w+-[\d.]+ - .*\.md$/.test(name)))
  );
}

function filesAt(folder: string, pattern: string): string[] {
  const [before = "", after] = pattern.split("*");
  const parent = join(folder, before);
  if (after === undefined) return kindOf(parent) === "file" ? [parent] : [];
  return kindOf(parent) === "folder"
    ? readdirSync(parent)
        .sort()
        .flatMap((name) => filesAt(join(parent, name), after))
    : [];
}

/** The one source in a folder: a file, or Backlog.md's folder. */
export function sourceIn(folder: string, from?: Format): string {
  const allows = (...formats: Format[]): boolean => from === undefined || formats.includes(from);
  const [own] = allows(...MARKDOWN) ? filesAt(folder, "tasks.md") : [];
  if (own) return own;
  const backlogs = [
    folder,
    join(folder, "backlog"),
    join(folder, ".backlog"),
    ...(basename(resolve(folder)) === "tasks" ? [join(folder, "..")] : []),
  ];
  const found = [
    ...PLACES.flatMap(([pattern, formats]) => (allows(...formats) ? filesAt(folder, pattern) : [])),
    ...(allows("backlog-md") ? backlogs.filter(isBacklogFolder) : []),
  ];
  const [first] = found;
  if (found.length > 1) throw new Error(`It holds several sources: ${someOf(found)}. Name one of them.`);
  if (first !== undefined) return first;
  if (from === "backlog-md" && kindOf(join(folder, "tasks")) === "folder") return folder;
  throw new Error(`It holds nothing that can be imported. Name the file. ${THE_FORMATS}`);
}

/** Unset for a YAML or JSON document, whose fields will tell. */
export function formatOf(input: Input): Format | undefined {
  const { path, text } = input;
  if (/\.(md|markdown|mdx)$/i.test(path)) return flavourOf(input);
  if (/\.ya?ml$/i.test(path)) return undefined;
  const opening = text.trimStart().slice(0, 100_000);
  const isIssueLine = /^\{.*\}\s*$/.test(opening.split("\n", 1)[0] ?? "") && !/"(epics|tasks)"\s*:/.test(opening);
  const hasField = (name: string): boolean => new RegExp(`"${name}"\\s*:`).test(opening);
  const isIssueList = opening.startsWith("[") && hasField("issue_type");
  if (hasField("id") && hasField("title") && (/\.(jsonl|ndjson)$/i.test(path) || isIssueLine || isIssueList))
    return "beads";
  if (
    /^\[\s*\]\s*$/.test(opening) ||
    (/^\[\s*\{/.test(opening) && (hasField("number") || (hasField("title") && hasField("url"))))
  )
    return "github";
  const isChecklist = /^[ \t]*([-*+]|\d+[.)])\s+\[[ xX]\]\s/m.test(opening) && !/^(\{|epics:)/m.test(opening);
  return isChecklist ? flavourOf(input) : undefined;
}

function flavourOf({ path, text }: Input): Format {
  const page = parseMarkdown(text);
  const boxes = page.sections.flatMap(({ items }) => boxesIn(items));
  const isTasks = basename(path).toLowerCase() === "tasks.md";
  const specKitTasks = countSpecKitTasks(page);
  const isBeside = (name: string): boolean => isTasks && kindOf(join(dirname(path), name)) === "file";
  const isUnder = (name: string): boolean => isTasks && resolve(path).split(/[\\/]/).includes(name);
  if (specKitTasks > 0 && (isBeside("spec.md") || specKitTasks >= boxes.length / (isTasks ? 4 : 2))) return "spec-kit";
  if (boxes.length === 0) {
    if (text.trimStart().startsWith("```")) throw new Error("Remove the ``` lines around it.");
    const hasList = page.sections.some(({ items }) => items.length > 0);
    const forLists = hasList ? " To make a ticket of each list item, give --from markdown." : "";
    throw new Error(`It has no list of boxes such as "- [ ] …". ${FOR_PROSE}${forLists} ${THE_FORMATS}`);
  }
  if (isBeside("proposal.md") || isUnder("openspec")) return "openspec";
  const isNumbered = (pattern: RegExp): boolean => boxes.every((box) => pattern.test(box.text));
  if (isBeside("requirements.md") || isUnder(".kiro") || (isNumbered(/^\d+\./) && text.search(CITATION) >= 0))
    return "kiro";
  return isTasks && isNumbered(/^\d+\.\d/) ? "openspec" : "markdown";
}
