import type { Ticket } from "../domain/tickets/ticket.js";
import type { Agent } from "./agents/presets.js";
import type { Backlog } from "./backlog.js";
import type { Remote } from "./git/remote.js";
import type { Workplaces } from "./workplace.js";

export const MERGE_MODES = ["pull-request", "push"] as const;
export type MergeMode = (typeof MERGE_MODES)[number];

export interface RunOptions {
  agent: Agent;
  workers: number;
  setup?: string;
  test?: string;
  merge: MergeMode;
  pullRequest?: string;
  untilEmpty: boolean;
  maxTickets?: number;
  maxMinutes?: number;
  ticketMinutes: number;
  leaseSeconds: number;
  pauseSeconds: number;
  filter: { specificationId?: string; tags?: string[]; repository?: string; orNoRepository: boolean };
}

/** What specyard.yaml says on the default branch. */
export interface Repository {
  documents: string[];
  prefix: string;
  allowedTests: string[];
}

export interface DocumentFile {
  path: string;
  content: string;
}

/** The command reads a repository's files for the runner, since that takes the diff engine. */
export interface RepositoryReader {
  settingsAt(commit: string): Promise<Repository>;
  /** A document in a checkout, with the files that it references. */
  filesOf(checkout: string, document: string): Promise<DocumentFile[]>;
}

export type TicketName = Pick<Ticket, "id" | "ticketNumber" | "title">;

/** How an attempt ended. `returned` used up none of the ticket's attempts, and `dropped` was taken from the runner. */
export interface Ending {
  result: "merged" | "done" | "waiting" | "failed" | "returned" | "dropped";
  detail: string;
}

export interface Outcome extends Ending, TicketName {
  log: string;
}

export interface Observer {
  /** What a worker does now. Nothing means that it is idle. */
  working(worker: number, doing?: { ticket: TicketName; step: string }): void;
  ended(outcome: Outcome): void;
  note(text: string): void;
}

/** What every part of one run can reach. */
export interface Run {
  options: RunOptions;
  backlog: Backlog;
  remote: Remote;
  workplaces: Workplaces;
  reader: RepositoryReader;
  observer: Observer;
  /** Fires when the runner is to keep the work, give its tickets back and end. */
  stop: AbortSignal;
  /** Commits of the default branch on which the tests have passed. */
  green: Set<string>;
  /** Submitted commits for which the --pull-request command failed. It is not run for them again. */
  leftToPerson: Set<string>;
  /** Merges go one at a time. */
  inMergeQueue<T>(work: () => Promise<T>): Promise<T>;
}
