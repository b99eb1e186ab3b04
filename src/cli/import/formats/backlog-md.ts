// From Backlog.md's folder to a backlog: a milestone becomes an epic, and a task or a subtask a ticket.
import { groupBy } from "../../../base/lists.js";
import { counted, quoted } from "../../../base/text.js";
import { PRIORITIES } from "../../../base/vocabulary.js";
import type { Backlog, Item, Note, Status } from "../backlog.js";
import { hasEnded, momentOf, paragraphs, statusOf, titled } from "../backlog.js";
import { uniqueIds } from "../identity.js";
import type { Input } from "../input.js";
import { type Page, spanOf, textOf } from "../markdown.js";
import { noteUnreadFields } from "../records.js";
import { configurationIn, filesIn, frontMatter, markdownIn, type TaskFile } from "./backlog-md-files.js";
import { stepsOf } from "./boxes.js";
import { Family } from "./family.js";
import { wordingOf } from "./issue-text.js";

const COMMENT = /^(?:author: (.*)\n)?(?:created: (.*)\n)?---\n((?:.*\n)*?)---$/gm;

/** "task-007", "BACK-7" and "7" are one task: the prefix and the padding are settings, which teams change. */
const numberOf = (id: string): string => id.replace(/^\D+(?=\d)/, "").replace(/\b0+(?=\d)/g, "");

function bodyOf(page: Page): Pick<Item, "description" | "acceptanceCriteria" | "steps" | "comments"> {
  const under = (heading: RegExp) => {
    const section = page.sections.find(({ title, level }) => level <= 2 && heading.test(title));
    const span = section ? spanOf(page, section) : { start: 0, end: 0 };
    const inside = page.sections.filter(({ start }) => section && start >= span.start && start <= span.end);
    return inside.flatMap(({ items }) => items);
  };
  const criteria = [under(/^acceptance criteria/i), under(/^definition of done/i)].flat();
  const steps = under(/^implementation plan/i).filter(({ number }) => number !== undefined);
  // A comment's dashes make headings of its lines, so it is found by its markers.
  const [start, end] = ["BEGIN", "END"].map((edge) =>
    page.lines.findIndex((line) => line.includes(`<!-- COMMENTS:${edge}`)),
  );
  const thread = { start: Math.max(start ?? 0, 0), end: Math.max(end ?? 0, 0) };
  const holes = [...criteria, ...steps, thread];
  const text = textOf(page, { start: 0, end: page.lines.length }, holes);
  return {
    // Without the headings that have nothing left under them.
    description: text.replace(/^## .*\s*(?=^## |(?![\s\S]))/gm, "").replace(/^## Description\s*/, ""),
    acceptanceCriteria: criteria.map((item) => wordingOf(page, item).replace(/^#\d+ /, "")),
    steps: stepsOf(page, steps),
    comments: [...page.lines.slice(thread.start, thread.end).join("\n").matchAll(COMMENT)].map(
      ([, author, created, text = ""]) => ({
        text,
        author: author?.trim() || undefined,
        createdAt: momentOf(created?.trim()),
      }),
    ),
  };
}

export function readBacklogMd({ path }: Input, note: Note): Backlog {
  const { project_name, default_status } = configurationIn(path);
  const statusIn = ({ fields }: TaskFile): Status =>
    statusOf(fields.status === default_status ? "open" : fields.status);
  const finished = (status: Status): Status => (hasEnded({ status }) ? status : statusOf("done"));
  const unique = uniqueIds();
  const tasks = [
    ...filesIn(path, "tasks", note).map((file) => ({ ...file, status: statusIn(file) })),
    ...filesIn(path, "completed", note).map((file) => ({ ...file, status: finished(statusIn(file)) })),
    ...filesIn(path, "drafts", note).map((file) => ({ ...file, status: statusOf("draft") })),
  ]
    // Drafts count by themselves.
    .map((task) => ({
      ...task,
      id: unique(/^draft/i.test(task.fields.id) ? `draft-${numberOf(task.fields.id)}` : numberOf(task.fields.id)),
    }))
    .sort((a, b) => byNumber(a.id, b.id));
  const family = new Family(tasks, ({ id, fields }) =>
    fields.parent_task_id ? numberOf(fields.parent_task_id) : /^(.*)\.\d+$/.exec(id)?.[1],
  );
  const awaitedBy = ({ fields }: TaskFile): string[] =>
    fields.dependencies.map((id) =>
      family.byId.has(numberOf(id)) && !/^draft/i.test(id) ? numberOf(id) : id.toLowerCase(),
    );
  const uniqueKey = uniqueIds();

  function itemOf(task: (typeof tasks)[number]): Item {
    const { id, fields, status } = task;
    const body = bodyOf(task.page);
    const ancestors = family.ancestorsOf(task).filter((each) => !hasEnded(each));
    const holder =
      status.kind === "open" || status.kind === "started"
        ? ancestors.find((each) => each.status.kind === "held")
        : undefined;
    const priority = PRIORITIES.find((each) => each === fields.priority?.toLowerCase());
    if (fields.priority && !priority)
      note(`The priority ${quoted(fields.priority)} of ${fields.id}. It is medium now.`);
    if (fields.assignee.length > 1 && !hasEnded(task)) note(`All but the first assignee of ${fields.id}.`);
    const files = fields.modified_files.map((path) => ({ path, action: "modify" as const }));
    const [first = { title: fields.title }, ...later] = (body.steps ?? []).filter((step) => typeof step !== "string");
    const references = [...fields.references, ...fields.documentation].map((each) => `- ${each}`).join("\n");
    return {
      ...body,
      id,
      key: uniqueKey(fields.id),
      title: fields.title,
      priority,
      assignee: fields.assignee[0],
      description: paragraphs(body.description, titled("References", references)),
      steps: files.length > 0 ? [{ ...first, files }, ...later] : body.steps,
      status: holder
        ? { ...holder.status, reason: `Its parent ${holder.fields.id} was ${holder.status.word} when it was imported.` }
        : { ...status, at: momentOf(fields.updated_date) },
      tags: [...fields.labels, ...(fields.type ? [fields.type] : [])],
      dependsOn: awaitedBy(task),
      after: [
        ...ancestors.flatMap(awaitedBy).filter((each) => family.byId.has(each)),
        ...family.childrenOf(task).map((child) => child.id),
      ],
    };
  }

  const milestones = [...filesIn(path, "archive/milestones", note), ...filesIn(path, "milestones", note)];
  const milestoneBy = new Map(
    milestones.flatMap((file) =>
      [file.fields.title, file.fields.id].map((name) => [name.toLowerCase(), file] as const),
    ),
  );
  const byMilestone = groupBy(tasks, (task) => {
    const name = [task, ...family.ancestorsOf(task)].find(({ fields }) => fields.milestone)?.fields.milestone;
    return name && (milestoneBy.get(name.toLowerCase()) ?? name);
  });
  const groups = [...byMilestone].map(([milestone, inside]) => ({
    ...(typeof milestone === "object"
      ? { title: milestone.fields.title, description: bodyOf(milestone.page).description }
      : {
          title: milestone ?? "Without a milestone",
          description: milestone ? undefined : "The tasks that have no milestone.",
        }),
    items: inside.map(itemOf),
  }));
  for (const folder of ["archive/tasks", "archive/drafts", "docs", "decisions"]) {
    const { length } = markdownIn(path, folder);
    if (length > 0) note(`${counted(length, "file")} in ${folder}.`);
  }
  noteUnreadFields(
    tasks.map(({ fields }) => fields),
    frontMatter,
    ["created_date", "ordinal", "subtasks"],
    note,
  );
  return { title: project_name || "Tasks from Backlog.md", description: "Imported from Backlog.md.", groups };
}

const byNumber = new Intl.Collator("en", { numeric: true }).compare;
