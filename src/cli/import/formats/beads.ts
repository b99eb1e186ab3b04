// From Beads' issues to a backlog.
import { groupBy, unique } from "../../../base/lists.js";
import { someOf } from "../../../base/text.js";
import { link } from "../../../domain/tickets/imported-input.js";
import type { Backlog, Item, Note, Status } from "../backlog.js";
import { hasEnded, momentOf, paragraphs, statusOf, titled } from "../backlog.js";
import { dependencyBudget } from "../dependencies.js";
import type { Input } from "../input.js";
import { type Issue, issuesIn } from "./beads-file.js";
import { Family } from "./family.js";
import { criteriaOf } from "./issue-text.js";

const PRIORITIES = ["critical", "high", "medium", "low", "low"] as const;
const BLOCKING = ["blocks", "conditional-blocks", "waits-for"];
const CONTAINERS = ["epic", "molecule", "milestone"];
const NOT_DONE =
  /^\W*(duplicate|dup of|won'?t ?(fix|do)|not (planned|needed)|no longer|obsolete|superseded|cancell?ed|abandoned|rejected)/i;

function targetsOf({ dependencies }: Issue, ...types: string[]): string[] {
  return (dependencies ?? []).flatMap((each) => (types.includes(each.type || "blocks") ? each.depends_on_id : []));
}

function deferredUntil({ defer_until }: Issue): string | undefined {
  const moment = momentOf(defer_until);
  return moment && Date.parse(moment) > Date.now() ? moment : undefined;
}

function ownStatusOf(issue: Issue): Status {
  const status = statusOf(issue.status);
  const reason = issue.close_reason ?? undefined;
  if (hasEnded({ status })) {
    const isDropped = NOT_DONE.test(reason ?? "") || targetsOf(issue, "duplicates").length > 0;
    return { ...status, kind: isDropped ? "cancelled" : status.kind, reason, at: momentOf(issue.closed_at) };
  }
  if (status.word === "deferred" && deferredUntil(issue)) return statusOf("open");
  const conditions = targetsOf(issue, "conditional-blocks");
  if (conditions.length > 0)
    return { kind: "held", word: "conditional", reason: `It is needed only if ${someOf(conditions)} fails.` };
  if (issue.issue_type === "gate")
    return { kind: "held", word: "gate", reason: "It is a gate, which waits for something outside." };
  return issue.pinned === true ? statusOf("pinned") : status;
}

export function readBeads({ text }: Input, note: Note): Backlog {
  const issues = issuesIn(text, note);
  const family = new Family(issues, (issue) => targetsOf(issue, "parent-child")[0]);
  const isEpic = (issue: Issue): boolean =>
    CONTAINERS.includes(issue.issue_type ?? "") && family.childrenOf(issue).length > 0;
  const isOpen = (issue: Issue): boolean => !hasEnded({ status: statusOf(issue.status) });
  const spend = dependencyBudget();
  const ticketsUnder = (issue: Issue): string[] =>
    spend(family.descendantsOf(issue).flatMap((each) => (isEpic(each) ? [] : each.id)));

  /** To wait for an epic is to wait for all that is in it. So is "waits-for", for any parent. */
  function awaitedBy(issue: Issue): { stated: string[]; derived: string[] } {
    const [stated, derived]: [string[], string[][]] = [[], []];
    const fanned = new Set(targetsOf(issue, "waits-for"));
    for (const id of targetsOf(issue, ...BLOCKING)) {
      const target = family.byId.get(id);
      if (!target || !(isEpic(target) || (fanned.has(id) && family.childrenOf(target).length > 0))) stated.push(id);
      else if (isOpen(target) || fanned.has(id)) derived.push(ticketsUnder(target));
    }
    return { stated, derived: derived.flat() };
  }

  const loose: string[] = [];
  function itemOf(issue: Issue): Item {
    const { id, title, issue_type, estimated_minutes: minutes, external_ref: reference } = issue;
    // What holds up a parent holds up its children.
    const ancestors = family.ancestorsOf(issue).filter(isOpen);
    const inherited = spend(ancestors.flatMap((each) => Object.values(awaitedBy(each)).flat()));
    const { stated, derived } = awaitedBy(issue);
    const own = ownStatusOf(issue);
    const holder = hasEnded({ status: own }) ? undefined : ancestors.find((each) => ownStatusOf(each).kind === "held");
    const word = holder && ownStatusOf(holder).word;
    const [origin] = targetsOf(issue, "discovered-from");
    const links = linksOf(issue, family);
    loose.push(...links.map(({ type }) => type));
    return {
      id,
      key: id,
      title,
      assignee: issue.assignee?.trim() || undefined,
      discoveredFrom: origin,
      url: link.safeParse(reference).data,
      description: paragraphs(
        textOf(issue),
        titled(
          "Links",
          [...links.map(({ type, to }) => `- ${type}: ${to}`), ...(reference ? [`- external: ${reference}`] : [])].join(
            "\n",
          ),
        ),
      ),
      acceptanceCriteria: criteriaOf(issue.acceptance_criteria, issue.description),
      status:
        word && own.kind !== "held"
          ? { kind: "held", word, reason: `Its parent ${holder.id} was ${word} when it was imported.` }
          : own,
      priority: PRIORITIES[Number(/^P?(\d)$/i.exec(String(issue.priority))?.[1])],
      estimatedMinutes: minutes && minutes >= 1 ? Math.min(Math.round(minutes), 100_000) : undefined,
      tags: [...(issue.labels ?? []), ...(issue_type && issue_type !== "task" ? [issue_type] : [])],
      notBefore: [issue, ...ancestors]
        .flatMap((each) => deferredUntil(each) ?? [])
        .sort()
        .at(-1),
      dependsOn: stated,
      // A parent that is no epic has work of its own, which ends after its children's.
      after: [...derived, ...inherited, ...ticketsUnder(issue)],
      comments: issue.comments?.map((each) => ({
        text: each.text ?? "",
        author: each.author?.trim() || undefined,
        createdAt: momentOf(each.created_at),
      })),
    };
  }

  const byEpic = groupBy(
    issues.filter((issue) => !isEpic(issue)),
    (issue) => family.ancestorsOf(issue).find(isEpic),
  );
  const epics = issues.filter(isEpic);
  const groups = [...epics, undefined].map((epic) => ({
    title: epic?.title ?? "Without an epic",
    description: epic ? epicTextOf(epic, family.ancestorsOf(epic)) : "The issues that have no epic in Beads.",
    items: (byEpic.get(epic) ?? []).map(itemOf),
  }));
  const emptied = epics
    .filter((epic, index) => isOpen(epic) && groups[index]?.items.every(hasEnded))
    .map(({ id }) => id);
  if (emptied.length > 0) note(`Open epics with no open ticket of their own: ${someOf(emptied)}.`);
  if (loose.length > 0)
    note(`Links that hold nothing up (${someOf(unique(loose))}). Each is a line of its ticket's description.`);
  const prefix = issues[0]?.id.replace(/-[^-]*$/, "");
  return { title: `Issues of ${prefix}`, description: "Imported from Beads.", groups };
}

function textOf({ description, design, notes }: Issue): string | undefined {
  return paragraphs(description, titled("Design", design), titled("Notes", notes));
}

/** An epic has only a description, so that holds the rest too. */
function epicTextOf(epic: Issue, ancestors: Issue[]): string | undefined {
  const comments = epic.comments?.map(({ author, text }) => `${author}: ${text}`).join("\n\n");
  return paragraphs(
    textOf(epic),
    titled("Acceptance criteria", epic.acceptance_criteria),
    titled("Labels", epic.labels?.join(", ")),
    titled("Comments", comments),
    ...ancestors.map((each) => titled(`Part of ${each.title}`, textOf(each) ?? each.id)),
  );
}

/** Those that become neither a dependency, an epic nor `discoveredFrom`. */
function linksOf(issue: Issue, { byId }: Family<Issue>): { type: string; to: string }[] {
  const [parent] = targetsOf(issue, "parent-child");
  const [origin] = targetsOf(issue, "discovered-from");
  return (issue.dependencies ?? []).flatMap(({ type, depends_on_id: to }) => {
    const target = byId.get(to);
    const isLiveTicket =
      target && !CONTAINERS.includes(target.issue_type ?? "") && !hasEnded({ status: statusOf(target.status) });
    const isCarried =
      type === "parent-child" ? to === parent && target : type === "discovered-from" && to === origin && isLiveTicket;
    return !type || BLOCKING.includes(type) || isCarried ? [] : { type, to };
  });
}
