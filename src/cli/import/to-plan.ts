// From any format's backlog to a plan: statuses get their meaning, and what is too long is cut and named.
import { sha256 } from "../../base/ids.js";
import { LIMITS } from "../../base/limits.js";
import { unique } from "../../base/lists.js";
import { counted, someOf } from "../../base/text.js";
import { type Backlog, type Document, hasEnded, type Item, type Note } from "./backlog.js";
import { dependenciesOf } from "./dependencies.js";
import { fingerprintOf, type Origin, type Source } from "./identity.js";
import { type Plan, type PlannedTicket, readPlan } from "./plan.js";

const KEY_CHARACTERS = 40;

export interface StatusOptions {
  keepClosed?: boolean;
  includeDone?: boolean;
}

export interface Import {
  /** Every ticket has its `source`. It has no epics where all the work is finished. */
  plan: Plan;
  documents: Document[];
  /** The finished work that was left out. */
  finished: Source[];
}

export function toPlan(backlog: Backlog, origin: Origin, options: StatusOptions, notes: string[]): Import {
  const note: Note = (text) => notes.push(text);
  const all = backlog.groups.flatMap(({ items }) => items);
  const isKept = (item: Item): boolean => Boolean(options.keepClosed || options.includeDone) || !hasEnded(item);
  const kept = all.filter(isKept);
  const left = all.filter((item) => !isKept(item));
  if (all.length === 0) throw new Error("It has no tasks.");
  noteStatuses(kept, left, options, note);

  const isHistory = (item: Item): boolean => hasEnded(item) && !options.includeDone;
  const waits = dependenciesOf(all, kept, isHistory, note);
  const keys = new Map(kept.map(({ id, key }) => [id, key && keyOf(key)]));
  const sourceOf = ({ id, url, title }: Item): Source => ({ ...origin, id, url, fingerprint: fingerprintOf(title) });
  const ticketOf = (item: Item): PlannedTicket => ({
    ...fitted(item, note),
    ...stateOf(item, options),
    key: keys.get(item.id),
    source: sourceOf(item),
    dependsOn: waits.get(item.id)?.flatMap((id) => keys.get(id) ?? []),
    discoveredFrom: keys.get(item.discoveredFrom ?? ""),
  });
  const epics = backlog.groups.flatMap(({ title, description, items }) => {
    const tickets = items.filter(isKept).map(ticketOf);
    const cut = cutter(`the epic ${title.slice(0, 80)}`, note);
    return tickets.length === 0 ? [] : { title: cut.title(title), description: cut.text(description), tickets };
  });
  const [description, ...more] = pieces(backlog.description ?? "");
  const overflow = { title: "The description, continued", content: more.join(""), linked: false };
  const head = { title: cutter("the specification", note).title(backlog.title), description };
  return {
    plan: epics.length === 0 ? { ...head, epics } : readPlan({ ...head, epics }, notes),
    documents: [overflow, ...(backlog.documents ?? [])].flatMap(inParts),
    finished: left.map(sourceOf),
  };
}

function keyOf(id: string): string {
  return id.length <= KEY_CHARACTERS ? id : `${id.slice(0, KEY_CHARACTERS - 9)}~${sha256(id).slice(0, 8)}`;
}

const nameOf = ({ key, title }: Pick<Item, "key" | "title">): string => key ?? JSON.stringify(title.slice(0, 40));

function noteStatuses(kept: Item[], left: Item[], { includeDone }: StatusOptions, note: Note): void {
  if (left.length > 0) {
    const tasks = `${counted(left.length, "done or cancelled task")} (${someOf(left.map(nameOf))})`;
    note(`${tasks}, and dependencies on them. --keep-closed keeps them as history.`);
  }
  const opened = kept.filter((item) => item.status?.kind === "started" || (includeDone && hasEnded(item)));
  const named = opened.map((item) => `${nameOf(item)} (${item.status?.word})`);
  if (named.length > 0) note(`The status of ${someOf(named)}. Each is an open ticket, with that status as a tag.`);
}

function stateOf({ status, tags = [] }: Item, { includeDone }: StatusOptions): Partial<PlannedTicket> {
  const labels = tags.map((tag) => tag.trim().slice(0, LIMITS.titleCharacters)).filter(Boolean);
  const tagged = (...more: string[]) => ({
    tags: unique([...more.filter(Boolean), ...labels]).slice(0, LIMITS.listItems),
  });
  if (!status || status.kind === "open") return tagged();
  const { kind, word, at } = status;
  const reason = status.reason?.trim().slice(0, LIMITS.textCharacters) || undefined;
  if ((kind === "done" || kind === "cancelled") && !includeDone)
    return { ...tagged(), closed: { as: kind, at, reason } };
  const question = `${reason ?? `Its status was "${word}" when it was imported.`} Should work on it start?`;
  return { ...tagged(word.slice(0, LIMITS.titleCharacters)), blockReason: kind === "held" ? question : undefined };
}

/** Cuts to the server's limits, and says so. */
function cutter(owner: string, note: Note) {
  function cut(text: string, most: number, what: string): string {
    if (text.length > most) note(`The end of ${what} of ${owner}, past ${most} characters.`);
    return text.slice(0, most);
  }
  return {
    title: (text: string): string => cut(text.trim(), LIMITS.titleCharacters, "a title"),
    text: (text = ""): string | undefined => cut(text.trim(), LIMITS.textCharacters, "a text") || undefined,
    list<Entry>(what: string, entries: Entry[] = []): Entry[] {
      const extra = entries.length - LIMITS.listItems;
      if (extra > 0) note(`The last ${extra} ${what} of ${owner}, past ${LIMITS.listItems}.`);
      return entries.slice(0, LIMITS.listItems);
    },
  };
}

function fitted(item: Item, note: Note): PlannedTicket {
  const { id, url, status, after, ...fields } = item;
  const cut = cutter(nameOf(item), note);
  const steps = cut.list("steps", item.steps).map((given) => {
    const step = typeof given === "string" ? { title: given } : given;
    const { title, text } = withShortTitle(step.title, step.detail);
    return { ...step, title, detail: cut.text(text), files: cut.list("files", step.files) };
  });
  const { title, text } = withShortTitle(item.title, item.description);
  return {
    ...fields,
    title,
    description: cut.text(text),
    steps,
    assignee: item.assignee && cut.title(item.assignee),
    acceptanceCriteria: cut.list("criteria", item.acceptanceCriteria).flatMap((each) => cut.text(each) ?? []),
    comments: cut.list("comments", item.comments).flatMap((comment) => {
      const text = cut.text(comment.text);
      return text ? { ...comment, text, author: comment.author && cut.title(comment.author) } : [];
    }),
  };
}

/** A title that is too long stands whole at the head of the text. */
function withShortTitle(title: string, text = ""): { title: string; text: string } {
  if (title.length <= LIMITS.titleCharacters) return { title, text };
  return { title: `${title.slice(0, LIMITS.titleCharacters - 1)}…`, text: `${title}\n\n${text}` };
}

/** A long text in pieces that the server takes, each ending with a line where it can. */
function pieces(text: string): string[] {
  const found: string[] = [];
  for (let start = 0; start < text.length; ) {
    const most = text.slice(start, start + LIMITS.textCharacters);
    const piece = start + most.length < text.length ? most.slice(0, most.lastIndexOf("\n") + 1) || most : most;
    found.push(piece);
    start += piece.length;
  }
  return found.filter((piece) => piece.trim());
}

function inParts({ title, content, linked }: Document): Document[] {
  return pieces(content).map((piece, index, all) => ({
    title: all.length > 1 ? `${title} (${index + 1} of ${all.length})` : title,
    content: piece,
    // A claim has room for one piece.
    linked: linked && index === 0,
  }));
}
