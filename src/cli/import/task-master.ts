// From Task Master's tasks to a plan: a tag becomes an epic, a task a ticket and a subtask a step.

import { LIMITS } from "../../base/limits.js";
import { counted, quoted, someOf } from "../../base/text.js";
import { type Complexity, PRIORITIES } from "../../base/vocabulary.js";
import { within } from "../../domain/graph/graph.js";
import type { Plan, PlannedTicket } from "./plan.js";
import { type Subtask, type Task, type TaskList, unreadFields } from "./task-master-file.js";

export interface TaskMasterOptions {
  tag?: string;
  includeDone?: boolean;
}

type Note = (text: string) => void;

const ENDED = ["done", "completed", "cancelled"];

/** The highest of Task Master's scores, from 1 to 10, that each size stands for. */
const SIZES: [Complexity, number][] = [
  ["small", 3],
  ["medium", 6],
  ["large", 8],
  ["xlarge", 10],
];

const hasEnded = ({ status }: Subtask): boolean => ENDED.includes(status ?? "");

/** What cannot be carried over is added to `notes`. */
export function fromTaskMaster(all: TaskList[], { tag, includeDone }: TaskMasterOptions, notes: string[]): Plan {
  const lists = all.filter((list) => tag === undefined || (list.tag ?? "master") === tag);
  if (lists.length === 0) {
    throw new Error(
      `It has no tag ${quoted(tag ?? "")}, only: ${someOf(
        all.map((list) => list.tag ?? "master"),
        50,
      )}.`,
    );
  }
  const epics = lists.flatMap((list, index) => {
    const title = list.tag ?? "Tasks";
    const note: Note = (text) => notes.push(lists.length > 1 ? `In the tag ${title}: ${text}` : text);
    // Ids repeat from tag to tag, and a key is short.
    const prefix = lists.length === 1 ? "" : `${title.length <= 24 ? title : index + 1}/`;
    const tickets = ticketsFrom(list.tasks, prefix, includeDone, note);
    const description = list.description ?? `Task Master's tasks${list.tag ? ` with the tag ${list.tag}` : ""}.`;
    return tickets.length === 0 ? [] : { title, description, tickets };
  });
  const tasks = lists.flatMap((list) => list.tasks);
  if (tasks.length === 0) throw new Error("It has no tasks.");
  if (epics.length === 0) throw new Error("Every task is done or cancelled. --include-done imports them all the same.");
  const unread = unreadFields(tasks);
  if (unread.length > 0) notes.push(`Fields that a ticket has no place for: ${someOf(unread, 20)}.`);
  const title = lists.find((list) => list.projectName)?.projectName ?? "Tasks from Task Master";
  return { title, description: "Imported from Task Master.", epics };
}

function ticketsFrom(all: Task[], prefix: string, includeDone: boolean | undefined, note: Note): PlannedTicket[] {
  const seen = new Set<string>();
  const repeated = all.find(({ id }) => seen.size === seen.add(id).size);
  if (repeated) throw new Error(`Two tasks have the id ${prefix}${repeated.id}. Give each its own.`);

  const ended = includeDone ? [] : all.filter(hasEnded).map(({ id }) => id);
  if (ended.length > 0) {
    note(
      `${counted(ended.length, "done or cancelled task")} (${someOf(ended)}), and dependencies on them. --include-done imports them.`,
    );
  }
  const tasks = all.filter((task) => includeDone || !hasEnded(task));
  const begun = tasks.filter((task) => statusTag(task).length > 0).map(({ id, status }) => `${id} (${status})`);
  if (begun.length > 0) note(`The status of ${someOf(begun)}. Each is an open ticket, with that status as a tag.`);

  const graph = dependenciesOf(tasks, seen, note);
  return tasks.map((task) => ({
    key: prefix + task.id,
    ...ticketFrom(task, note),
    dependsOn: graph.get(task.id)?.map((id) => prefix + id),
  }));
}

function statusTag({ status }: Task): string[] {
  return status && status !== "pending" ? [status] : [];
}

/** A dependency on a subtask, "3.2", or of one, becomes one between the tasks, unless that would make a cycle. */
function dependenciesOf(tasks: Task[], known: Set<string>, note: Note): Map<string, string[]> {
  const graph = new Map<string, string[]>(tasks.map(({ id }) => [id, []]));
  const lifted: { task: Task; from: string; target: string }[] = [];
  for (const task of tasks) {
    for (const target of task.dependencies ?? []) {
      if (graph.has(target)) graph.get(task.id)?.push(target);
      else lifted.push({ task, from: task.id, target });
    }
    const siblings = new Set(task.subtasks?.map(({ id }) => id));
    for (const { id, dependencies } of task.subtasks ?? []) {
      const outside = (dependencies ?? []).filter((target) => !siblings.has(target));
      lifted.push(...outside.map((target) => ({ task, from: `${task.id}.${id}`, target })));
    }
  }
  for (const { task, from, target } of lifted) {
    const [owner = ""] = target.split(".");
    const upstream = graph.get(task.id) ?? [];
    if (!known.has(owner)) note(`The dependency of ${from} on ${target}, which is not in the file.`);
    if (owner === task.id || !graph.has(owner) || upstream.includes(owner)) continue;
    if (!within(graph, [owner], Number.POSITIVE_INFINITY).has(task.id)) upstream.push(owner);
    else note(`The dependency of ${from} on ${target}: as whole tasks, they would wait for each other.`);
  }
  return graph;
}

function ticketFrom(task: Task, note: Note): PlannedTicket {
  function cut(text: string, most: number, what: string): string {
    if (text.length > most) note(`The end of ${what}, past ${most} characters.`);
    return text.slice(0, most);
  }
  const title = (item: Subtask, name: string): string =>
    cut(item.title, LIMITS.titleCharacters, `the title of ${name}`);
  const text = (name: string, ...paragraphs: (string | null | undefined)[]): string =>
    cut(paragraphs.filter(Boolean).join("\n\n"), LIMITS.textCharacters, `a text of ${name}`);

  const subtasks = task.subtasks ?? [];
  const steps = subtasks.map((subtask) => {
    const name = `${task.id}.${subtask.id}`;
    const checks = checksOf(subtask).map((check) => `To check: ${check}`);
    const detail = text(name, standingOf(subtask, task), subtask.description, subtask.details, ...checks);
    return { title: title(subtask, name), detail };
  });
  const priority = PRIORITIES.find((each) => each === task.priority);
  if (task.priority && !priority) note(`The priority ${quoted(task.priority)} of ${task.id}. It is medium now.`);
  const score = Number(task.complexity ?? Number.NaN);
  const complexity = SIZES.find(([, highest]) => score <= highest)?.[0];
  if (task.complexity && !complexity) note(`The complexity ${quoted(String(task.complexity))} of ${task.id}.`);

  const own = title(task, task.id);
  return {
    title: own,
    // A task without subtasks is one step, which then has the details.
    description: text(task.id, task.description, steps.length > 0 ? task.details : undefined),
    steps: steps.length > 0 ? steps : [{ title: own, detail: text(task.id, task.details) }],
    acceptanceCriteria: checksOf(task).map((check) => text(task.id, check)),
    tags: [...(task.tags ?? []), ...statusTag(task)],
    priority,
    complexity,
  };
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
