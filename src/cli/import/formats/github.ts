// What `gh issue list --json …` prints. It has only the fields that were asked for.

import { z } from "zod";
import { messageOf } from "../../../base/errors.js";
import { groupBy, latestBy } from "../../../base/lists.js";
import { counted, someOf } from "../../../base/text.js";
import { link } from "../../../domain/tickets/imported-input.js";
import {
  type Backlog,
  hasEnded,
  holdsBack,
  type Item,
  momentOf,
  type Note,
  type Status,
  statusOf,
} from "../backlog.js";
import type { Input } from "../input.js";
import { noteUnreadFields, readRecord } from "../records.js";
import { criteriaOf, taskListOf } from "./issue-text.js";

const FIELDS = "number,title,body,state,stateReason,closedAt,labels,milestone,assignees,comments,url";
const COMMAND = `gh issue list --limit 10000 --json ${FIELDS}`;
const DEFAULT_LIMIT = 30;

const text = z.string().nullish();
const person = z.object({ login: text }).nullish();

const issue = z.looseObject({
  number: z.int().nullish(),
  title: z.string().trim().min(1),
  body: text,
  state: text,
  stateReason: text,
  closedAt: text,
  closed: z.boolean().nullish(),
  url: link.nullish(),
  labels: z.array(z.union([z.object({ name: z.string() }).transform(({ name }) => name), z.string()])).nullish(),
  milestone: z.object({ title: text, description: text, dueOn: text }).nullish(),
  assignees: z.array(person).nullish(),
  comments: z.array(z.object({ author: person, body: text, createdAt: text })).nullish(),
  projectItems: z.array(z.object({ status: z.object({ name: text }).nullish() })).nullish(),
});

type Issue = z.output<typeof issue>;

const PRIORITY_LABELS = [
  ["critical", /^(priority\W*)?(p0|critical|urgent)$/i],
  ["high", /^(priority\W*)?p1$|^priority\W*high$|^high\W*priority$/i],
  ["low", /^(priority\W*)?p[34]$|^priority\W*low$|^low\W*priority$/i],
] as const;

function statusOfIssue({ state, stateReason, closed, closedAt, labels, projectItems }: Issue): Status | undefined {
  if (state ? state.toLowerCase() !== "open" : (closed ?? momentOf(closedAt))) {
    const isDropped = statusOf(stateReason).kind === "cancelled";
    const reason = isDropped ? `Closed as ${stateReason?.toLowerCase().replace("_", " ")}.` : undefined;
    return { kind: isDropped ? "cancelled" : "done", word: "closed", reason, at: momentOf(closedAt) };
  }
  // GitHub has two states, so teams say the rest with labels and columns.
  const word = [...(labels ?? []), ...(projectItems ?? []).map(({ status }) => status?.name ?? "")].find(holdsBack);
  return word === undefined ? undefined : { kind: "held", word };
}

function placeOf({ url, number }: Issue, index: number): { repository?: string; number: number } {
  const [, repository, digits] = /^https?:\/\/(.+)\/(?:issues|pull)\/(\d+)$/.exec(url ?? "") ?? [];
  const found = number ?? Number(digits);
  if (Number.isNaN(found))
    throw new Error(`Issue ${index + 1} of the list has no number. Make the file with: ${COMMAND}.`);
  return { repository, number: found };
}

function listIn(content: string): unknown[] {
  try {
    return z.array(z.unknown()).parse(JSON.parse(content));
  } catch (error) {
    const reason = error instanceof z.ZodError ? "it is not a list" : messageOf(error);
    throw new Error(`It is not the JSON of gh issue list (${reason}). Make it with: ${COMMAND}.`);
  }
}

export function readGitHub(input: Input, note: Note): Backlog {
  const listed = listIn(input.text).map((record, index) => readRecord(issue, record, `Issue ${index + 1} of the list`));
  const placed = listed.map((each, index) => ({ ...each, ...placeOf(each, index) }));
  const repositories = [...groupBy(placed, ({ repository }) => repository).keys()];
  const idOf = ({ repository, number }: (typeof placed)[number]): string =>
    repositories.length > 1 ? `${repository}#${number}` : String(number);
  // gh lists the newest first.
  const issues = latestBy(placed, idOf).sort((a, b) => a.number - b.number);
  const itemOf = (each: (typeof placed)[number]): Item => ({
    id: idOf(each),
    key: `gh-${idOf(each)}`,
    title: each.title,
    url: each.url ?? undefined,
    tags: each.labels ?? [],
    description: each.body?.replaceAll("\r\n", "\n"),
    acceptanceCriteria: criteriaOf(undefined, each.body),
    steps: taskListOf(each.body),
    status: statusOfIssue(each),
    priority: PRIORITY_LABELS.find(([, names]) => each.labels?.some((label) => names.test(label)))?.[0],
    assignee: each.assignees?.[0]?.login || undefined,
    comments: each.comments?.map(({ author, body, createdAt }) => ({
      text: body ?? "",
      author: author?.login || undefined,
      createdAt: momentOf(createdAt),
    })),
  });
  const groups = [...groupBy(issues, ({ milestone }) => milestone?.title?.trim() || undefined)].map(
    ([title, inside]) => {
      const { description, dueOn } = inside[0]?.milestone ?? {};
      const due = momentOf(dueOn)?.slice(0, 10);
      return {
        title: title ?? "Without a milestone",
        description: title
          ? `${description ?? ""}${due ? `\n\nDue on ${due}.` : ""}`
          : "The issues that have no milestone.",
        items: inside.map(itemOf),
      };
    },
  );

  const missing = ["body", "labels", "milestone", "url"].filter((name) => !listed.some((each) => name in each));
  if (missing.length > 0)
    note(`The ${someOf(missing)} of each issue, which gh was not asked for. All of it is: ${COMMAND}`);
  if (listed.length === DEFAULT_LIMIT)
    note(`Any issue past the first ${DEFAULT_LIMIT}, where gh stops without --limit.`);
  const shared = issues.filter(
    (each) => (each.assignees?.length ?? 0) > 1 && !hasEnded({ status: statusOfIssue(each) }),
  );
  if (shared.length > 0)
    note(`All but the first assignee of ${counted(shared.length, "issue")} (${someOf(shared.map(idOf))}).`);
  noteUnreadFields(listed, issue, ["id", "createdAt", "updatedAt"], note);
  const name = repositories.length === 1 ? repositories[0] : undefined;
  const title = name ? `Issues of ${name.replace(/^[^/]+\//, "")}` : "Issues from GitHub";
  return { title, name, description: "Imported from GitHub.", groups };
}
