// From Task Master's tasks to a backlog: a tag becomes an epic, a task a ticket and a subtask a step.

import { quoted, someOf } from "../../../base/text.js";
import { type Complexity, PLANNED_ACTIONS, PRIORITIES } from "../../../base/vocabulary.js";
import { type Backlog, type Item, type Note, paragraphs, statusOf } from "../backlog.js";
import type { Step } from "./boxes.js";
import { type Subtask, type Task, type TaskList, unreadFields } from "./task-master-file.js";

/** Each size, with the highest of Task Master's scores from 1 to 10 that it stands for, and the words for it. */
const SIZES: [Complexity, number, string[]][] = [
  ["small", 3, ["simple", "low"]],
  ["medium", 6, ["moderate"]],
  ["large", 8, ["complex", "high"]],
  ["xlarge", 10, ["very-complex", "very-high"]],
];

const tagOf = ({ tag }: TaskList): string => tag ?? "master";

export function fromTaskMaster(all: TaskList[], tag: string | undefined, note: Note): Backlog {
  const lists = all.filter((list) => tag === undefined || tagOf(list) === tag);
  if (lists.length === 0) throw new Error(`It has no tag ${quoted(tag ?? "")}, only: ${someOf(all.map(tagOf), 50)}.`);
  const groups = lists.map((list, index) => {
    const title = list.tag ?? "Tasks";
    // Ids repeat from tag to tag, and a key is short.
    const prefix = lists.length === 1 ? "" : `${title.length <= 24 ? title : index + 1}/`;
    const description = list.description ?? `Task Master's tasks${list.tag ? ` with the tag ${list.tag}` : ""}.`;
    return { title, description, items: itemsOf(list, prefix, note) };
  });
  const unread = unreadFields(lists.flatMap((list) => list.tasks));
  if (unread.length > 0) note(`Fields that a ticket has no place for: ${someOf(unread, 20)}.`);
  const title = lists.find((list) => list.projectName)?.projectName ?? "Tasks from Task Master";
  return { title, description: "Imported from Task Master.", groups };
}

function itemsOf(list: TaskList, prefix: string, note: Note): Item[] {
  const ids = new Set<string>();
  const repeated = list.tasks.find(({ id }) => ids.size === ids.add(id).size);
  if (repeated) throw new Error(`Two tasks have the id ${prefix}${repeated.id}. Give each its own.`);
  const inTag = (id: string): string => `${tagOf(list)}/${id}`;
  return list.tasks.map((task) => {
    const own = task.dependencies ?? [];
    const siblings = new Set(task.subtasks?.map(({ id }) => id));
    const ofSubtasks = (task.subtasks ?? [])
      .flatMap(({ dependencies }) => dependencies ?? [])
      .filter((id) => !siblings.has(id));
    // A dependency on a subtask, "3.2", or of one, becomes one between the tasks.
    const lifted = [...own.filter((id) => !ids.has(id)), ...ofSubtasks].map((id) => id.replace(/\..*/, ""));
    const key = prefix + task.id;
    const links = { dependsOn: own.filter((id) => ids.has(id)).map(inTag), after: lifted.map(inTag) };
    return { id: inTag(task.id), key, ...fieldsOf(task, key, note), ...links };
  });
}

function fieldsOf(task: Task, key: string, note: Note): Omit<Item, "id"> {
  const steps = (task.subtasks ?? []).map((subtask): Step => {
    const checks = checksOf(subtask).map((check) => `To check: ${check}`);
    const detail = paragraphs(standingOf(subtask, task), subtask.description, subtask.details, ...checks);
    return withFiles(
      { title: subtask.title, detail, ...(statusOf(subtask.status).kind === "done" && { completed: true }) },
      subtask,
    );
  });
  const priority = PRIORITIES.find((each) => each === task.priority);
  if (task.priority && !priority) note(`The priority ${quoted(task.priority)} of ${key}. It is medium now.`);
  const complexity = complexityOf(String(task.complexity ?? ""));
  if (task.complexity && !complexity) note(`The complexity ${quoted(String(task.complexity))} of ${key}.`);
  // A task without subtasks is one step, which then has the details.
  const [first = { title: task.title, detail: paragraphs(task.details) }, ...later] = steps;
  return {
    title: task.title,
    description: paragraphs(task.description, steps.length > 0 && task.details),
    steps: [withFiles(first, task), ...later],
    acceptanceCriteria: checksOf(task),
    tags: task.tags ?? [],
    status: statusOf(task.status),
    priority,
    complexity,
  };
}

function complexityOf(typed: string): Complexity | undefined {
  const word = typed.trim().toLowerCase().replace(/[ _]/, "-");
  return word
    ? SIZES.find(([size, highest, words]) => Number(word) <= highest || [size, ...words].includes(word))?.[0]
    : undefined;
}

function withFiles(step: Step, { relevantFiles }: Subtask): Step {
  const given = (relevantFiles ?? []).filter(({ path }) => path.trim());
  if (given.length === 0) return step;
  const files = given.map(({ path, action }) => ({
    path,
    action: PLANNED_ACTIONS.find((each) => each === action) ?? "reference",
  }));
  const purposes = given.flatMap(({ path, description }) => (description ? `- ${path}: ${description}` : []));
  return { ...step, detail: paragraphs(step.detail, purposes.join("\n")), files: [...(step.files ?? []), ...files] };
}

function checksOf({ acceptanceCriteria, testStrategy }: Subtask): string[] {
  return [acceptanceCriteria, testStrategy].flat().flatMap((check) => check?.trim() || []);
}

/** A step has no status and no dependencies of its own, so its detail says them. */
function standingOf({ status, dependencies }: Subtask, task: Task): string {
  const steps = (task.subtasks ?? []).flatMap(({ id }, index) =>
    dependencies?.some((target) => target === id || target === `${task.id}.${id}`) ? `step ${index + 1}` : [],
  );
  const standing = status && status !== "pending" ? `Status in Task Master: ${status}.` : "";
  return `${standing} ${steps.length > 0 ? `Comes after ${steps.join(", ")}.` : ""}`.trim();
}
