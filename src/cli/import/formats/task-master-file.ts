// The shape of Task Master's tasks.json: one list of tasks, or one for each "tag".

import { z } from "zod";
import { placeName } from "../../../base/json-pointer.js";
import { wordIssue } from "../../../tools/core/malformed.js";
import { isObject } from "../../../tools/core/repair.js";
import { inWords } from "../records.js";

const id = z.union([z.number(), z.string().trim().min(1)]).transform(String);
const prose = z.string().trim().nullish();
const word = z.string().trim().toLowerCase().nullish();

const relevantFile = z.union([
  z.object({ path: z.string(), description: prose, action: word }),
  z.string().transform((path) => ({ path, description: undefined, action: undefined })),
]);

const subtask = z.looseObject({
  id,
  title: z.string().trim().min(1),
  description: prose,
  details: prose,
  testStrategy: prose,
  acceptanceCriteria: z.union([z.string(), z.array(z.string())]).nullish(),
  status: word,
  dependencies: z.array(id).nullish(),
  relevantFiles: z.array(relevantFile).nullish(),
});

const task = subtask.extend({
  priority: word,
  complexity: z.union([z.number(), z.string()]).nullish(),
  tags: z.array(z.string()).nullish(),
  subtasks: z.array(subtask).nullish(),
});

const metadata = z.object({ projectName: prose, description: prose }).nullish();
const taskList = z.object({ tasks: z.array(task), metadata, meta: metadata });

export type Subtask = z.output<typeof subtask>;
export type Task = z.output<typeof task>;

export interface TaskList {
  /** Unset in a file without tags. */
  tag?: string;
  projectName?: string;
  description?: string;
  tasks: Task[];
}

export function taskListsIn(document: Record<string, unknown>): TaskList[] {
  if (Array.isArray(document.tasks)) return [readList(document)];
  return Object.entries(document).flatMap(([tag, list]) =>
    isObject(list) && "tasks" in list ? readList(list, tag) : [],
  );
}

function readList(list: unknown, tag?: string): TaskList {
  const parsed = taskList.safeParse(list, { error: wordIssue });
  if (!parsed.success) {
    const inTag = (field: string): string => placeName(tag === undefined ? [field] : [tag, field]);
    throw new Error(inWords(parsed.error, inTag));
  }
  const { projectName, description } = parsed.data.metadata ?? parsed.data.meta ?? {};
  return {
    tag,
    projectName: projectName || undefined,
    description: description || undefined,
    tasks: parsed.data.tasks,
  };
}

/** The names of the fields that these tasks fill and an import does not read. */
export function unreadFields(tasks: Task[]): string[] {
  const unread = (item: Subtask, known: object): string[] =>
    Object.keys(item).filter((name) => !Object.hasOwn(known, name) && item[name] !== null);
  const names = tasks.flatMap((each) => [
    ...unread(each, task.shape),
    // A step's place says whose it is.
    ...(each.subtasks ?? []).flatMap((part) =>
      unread(part, { ...subtask.shape, parentId: true, parentTaskId: true }).map((name) => `subtasks' ${name}`),
    ),
  ]);
  return [...new Set(names)];
}
