// What every format's reader gives: the work as its source has it, before it is fitted to a plan.
import type { PlannedTicket } from "./plan.js";

export interface Status {
  /** `held` is all that nobody should take up yet: deferred, blocked, in review, or a word that we do not know. */
  kind: "open" | "started" | "held" | "done" | "cancelled";
  /** As the source says it. */
  word: string;
  reason?: string;
  /** When it was closed. */
  at?: string;
}

export interface Item extends Omit<PlannedTicket, "source" | "closed" | "blockReason" | "acceptanceCriteria"> {
  /** Unique in its source. `dependsOn`, `after` and `discoveredFrom` hold these. */
  id: string;
  url?: string;
  status?: Status;
  acceptanceCriteria?: string[];
  /** What it waits for by its place or its parent. Unlike `dependsOn`, these give way where they would make a cycle. */
  after?: string[];
}

export interface Group {
  title: string;
  description?: string;
  items: Item[];
}

/** A file that stands beside the tasks. */
export interface Document {
  title: string;
  content: string;
  /** Every ticket's agent is shown it. */
  linked: boolean;
}

export interface Backlog {
  title: string;
  description?: string;
  /** What the source calls itself, where that says more than its path. */
  name?: string;
  groups: Group[];
  documents?: Document[];
}

/** Records what cannot be carried over. */
export type Note = (text: string) => void;

const WORDS: [Status["kind"], RegExp][] = [
  ["open", /^(|open|to do|todo|pending|ready|new|backlog|planned|not started|reopened)$/],
  ["started", /^(in progress|doing|started|active|hooked|wip)$/],
  ["done", /^(done|completed?|closed|finished|resolved|fixed|shipped|merged)$/],
  ["cancelled", /^(cancell?ed|won'?t ?(do|fix)|not planned|duplicate|obsolete|rejected|abandoned|dropped|superseded)$/],
];

export function statusOf(typed: string | null | undefined): Status {
  const word = typed?.trim() ?? "";
  const plain = word
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}']+/gu, " ")
    .trim();
  return { kind: WORDS.find(([, words]) => words.test(plain))?.[0] ?? "held", word };
}

const HOLDS =
  /^\W*(status\W*)?(blocked|deferred|on.hold|postponed|paused|icebox|someday|waiting.*|(in|needs|under|awaiting).review|won'?t.?(fix|do))( tasks| items)?\W*$/i;

/** A label, a column or a heading that says its work should not be taken up. */
export function holdsBack(name: string): boolean {
  return HOLDS.test(name);
}

export function hasEnded({ status }: Pick<Item, "status">): boolean {
  return status?.kind === "done" || status?.kind === "cancelled";
}

export function paragraphs(...texts: (string | false | null | undefined)[]): string | undefined {
  return texts.filter((text) => typeof text === "string" && text.trim()).join("\n\n") || undefined;
}

export function titled(heading: string, text: string | null | undefined): string | undefined {
  return text?.trim() ? `## ${heading}\n\n${text.trim()}` : undefined;
}

/** A date as any of the formats writes it. One without a zone is in UTC. Go writes the year 1 for none. */
export function momentOf(typed: string | null | undefined): string | undefined {
  if (!typed || !/^\d{4}-\d\d-\d\d/.test(typed)) return undefined;
  const time = Date.parse(/\d:\d\d(\.\d+)?$/.test(typed) && !/[+-]\d\d:\d\d$/.test(typed) ? `${typed}Z` : typed);
  return time > 0 ? new Date(time).toISOString() : undefined;
}
