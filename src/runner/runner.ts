import { setMaxListeners } from "node:events";
import { messageOf } from "../base/errors.js";
import { latestBy } from "../base/lists.js";
import type { Page } from "../base/page.js";
import type { Server } from "../client/server.js";
import type { AttentionItem } from "../domain/reports/attention.js";
import { Backlog } from "./backlog.js";
import { Dispatcher } from "./dispatcher.js";
import type { Remote } from "./git/remote.js";
import { preflight } from "./preflight.js";
import { oneAtATime } from "./timing.js";
import type { Observer, Outcome, RepositoryReader, Run, RunOptions } from "./types.js";
import { Workplaces } from "./workplace.js";

export interface Start {
  options: RunOptions;
  server: Server;
  remote: Remote;
  /** Where the default branch stands. */
  base: string;
  /** For worktrees and logs. */
  folder: string;
  reader: RepositoryReader;
  observer: Observer;
  /** The user's wish to stop. */
  interrupted: AbortSignal;
}

export interface Digest {
  /** Why the run ended. */
  reason: string;
  /** Set where that was an error. */
  failed?: true;
  seconds: number;
  attempts: number;
  /** How each ticket's last attempt ended. */
  tickets: Outcome[];
  needsPerson: Page<AttentionItem>;
  logs: string;
}

/** Works through the backlog until there is a reason to stop. What would fail on every ticket is thrown at the start. */
export async function runBacklog({
  options,
  server,
  remote,
  base,
  folder,
  reader,
  observer,
  interrupted,
}: Start): Promise<Digest> {
  const started = Date.now();
  const stopping = new AbortController();
  const stop = stopping.signal;
  setMaxListeners(0, stop);
  interrupted.addEventListener("abort", () => stopping.abort(new Error("It was interrupted.")));
  await prepareGit(remote, folder);
  const backlog = new Backlog(server, stop, observer.note);
  const workplaces = new Workplaces(remote, folder);
  const run: Run = {
    options,
    backlog,
    remote,
    workplaces,
    reader,
    observer,
    stop,
    green: new Set(),
    leftToPerson: new Set(),
    inMergeQueue: oneAtATime(),
  };
  await preflight(run, base);

  let failed: true | undefined;
  const dispatcher = new Dispatcher(run, (error) => {
    failed ??= stop.aborted ? undefined : true;
    stopping.abort(error);
  });
  const timeUp = (): void => stopping.abort(new Error("Its time was up, by --max-minutes."));
  const timer = options.maxMinutes === undefined ? undefined : setTimeout(timeUp, options.maxMinutes * 60_000);
  const reason = await dispatcher.dispatch();
  clearTimeout(timer);

  // Not through `backlog`, which would wait for a server that is away.
  const needsPerson = await server
    .tool<Page<AttentionItem>>("get_report", { type: "attention", limit: 50 })
    .catch((error) => {
      observer.note(`What needs a person could not be read. ${messageOf(error)}`);
      return { items: [], total: 0 };
    });
  const tickets = latestBy(dispatcher.outcomes, ({ id }) => id).sort((a, b) => a.ticketNumber - b.ticketNumber);
  const seconds = Math.round((Date.now() - started) / 1000);
  return { reason, failed, seconds, attempts: dispatcher.attempts, tickets, needsPerson, logs: workplaces.logs };
}

/** For the runner's own git commands, and for all that it starts. */
async function prepareGit({ clone }: Remote, folder: string): Promise<void> {
  // If a worktree loses its .git, git must not take a repository further up for it.
  process.env.GIT_CEILING_DIRECTORIES = `${folder}/work`;
  if ((await clone.attempt(["var", "GIT_COMMITTER_IDENT"])).status === 0) return;
  for (const role of ["AUTHOR", "COMMITTER"]) {
    process.env[`GIT_${role}_NAME`] ??= "Specyard";
    process.env[`GIT_${role}_EMAIL`] ??= "specyard@localhost";
  }
}
