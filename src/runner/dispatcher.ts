// The runner's loop. One claim waits at the server at a time, however many workers are free.

import { once } from "node:events";
import { hostname } from "node:os";
import { messageOf } from "../base/errors.js";
import type { Claimed } from "../domain/work/claim-ticket.js";
import type { NothingToClaim } from "../domain/work/nothing-to-claim.js";
import { Brake } from "./brake.js";
import { adoptSubmission, attemptTicket, type Worker } from "./jobs.js";
import { type Submission, unfinishedSubmissions } from "./landing/submission.js";
import { recoverAbandoned } from "./recover.js";
import { sleep } from "./timing.js";
import type { Ending, Outcome, Run, TicketName } from "./types.js";
import type { Workplace } from "./workplace.js";

const SWEEP_EVERY_MS = 10_000;
const LONGEST_IDLE_MS = 3000;
/** A claim cannot be called off safely, so this is also how long a stop may take. */
const WAIT_SECONDS = { untilEmpty: 1, otherwise: 3 };
/** With --until-empty. At the default lengths it is about six hours, which outlasts a subscription's quota. */
const MOST_PAUSES = 16;

export class Dispatcher {
  readonly outcomes: Outcome[] = [];
  attempts = 0;
  private readonly brake: Brake;
  /** By worker, from 1. */
  private readonly busy = new Map<number, { ticketId: string; done: Promise<void> }>();
  private readonly removals = new Set<Promise<void>>();
  /** Submitted by a runner that may have died before it merged them. */
  private orphans: Submission[] = [];
  private readonly stuck = new Set<string>();
  private sweptAt = 0;
  /** How often it has found nothing to do since a worker last started. */
  private idleRounds = 0;

  constructor(
    private readonly run: Run,
    /** Ends the whole run, for an error that waiting will not mend. */
    private readonly abort: (error: unknown) => void,
  ) {
    this.brake = new Brake(run.options.pauseSeconds * 1000, run.observer.note);
  }

  /** Gives why it ended, once every worker has. */
  async dispatch(): Promise<string> {
    const reason = await this.loop().catch((error) => void this.abort(error));
    await Promise.all([...this.busy.values()].map(({ done }) => done));
    await Promise.all(this.removals);
    return this.run.stop.aborted || reason === undefined ? messageOf(this.run.stop.reason) : reason;
  }

  private async loop(): Promise<string | undefined> {
    const { brake, busy } = this;
    const { options, stop } = this.run;
    const stopped = once(stop, "abort");
    while (!stop.aborted) {
      if (this.attempts === options.maxTickets) return "That is all that --max-tickets allows.";
      if (options.untilEmpty && brake.pauses > MOST_PAUSES)
        throw new Error(`Nothing has worked after ${MOST_PAUSES} pauses.`);

      if (brake.pausedForMs > 0) {
        await sleep(Math.min(1000, brake.pausedForMs), stop);
      } else if (busy.size >= (brake.pauses > 0 ? 1 : options.workers)) {
        await Promise.race([stopped, ...[...busy.values()].map(({ done }) => done)]);
      } else if (Date.now() - this.sweptAt > SWEEP_EVERY_MS) {
        await this.sweep();
      } else if (this.orphans.length > 0) {
        this.adoptOrphan();
      } else if (!options.untilEmpty || busy.size > 0) {
        await this.claim(options.untilEmpty ? WAIT_SECONDS.untilEmpty : WAIT_SECONDS.otherwise);
      } else if (await this.findsNothingMore()) {
        return "Nothing is left that it can do now.";
      }
    }
    return undefined;
  }

  /** With every worker idle. It claims a ticket if it can, and waits a little while someone else's work may free one. */
  private async findsNothingMore(): Promise<boolean> {
    // An empty answer is believed the second time, since a ticket may have come free while the first was made.
    for (let answers = 0; answers < 2; answers++) {
      const empty = await this.claim(0);
      if (!empty) return false;
      if (!(await this.sweep()) && empty.remaining.active === 0) continue;
      if (this.orphans.length === 0) await sleep(Math.min(LONGEST_IDLE_MS, 100 * ++this.idleRounds), this.run.stop);
      return false;
    }
    return true;
  }

  /** Looks for what no claim brings. Gives whether more work may come of it. */
  private async sweep(): Promise<boolean> {
    const { run } = this;
    // Later, a submission that is younger than a lease is probably in the hands of a living runner.
    const before = this.sweptAt === 0 ? Number.POSITIVE_INFINITY : Date.now() - run.options.leaseSeconds * 1000;
    await recoverAbandoned(run, this.stuck);
    const held = new Set([...this.busy.values()].map(({ ticketId }) => ticketId));
    const submitted = await unfinishedSubmissions(run);
    const open = submitted.filter(({ ticket, commit }) => !held.has(ticket.id) && !run.leftToPerson.has(commit));
    this.orphans = open.filter(({ since }) => since < before);
    this.sweptAt = Date.now();
    return open.length > 0;
  }

  private adoptOrphan(): void {
    const orphan = this.orphans.shift();
    if (orphan) this.start(orphan.ticket, undefined, (worker) => adoptSubmission(worker, orphan));
  }

  /** Starts a worker on the next ticket, or gives the server's empty answer. */
  private async claim(waitSeconds: number): Promise<NothingToClaim | undefined> {
    const { backlog, options, stop } = this.run;
    const { filter, leaseSeconds } = options;
    const number = this.freeWorker();
    const request = {
      ...filter,
      orderBy: "priority",
      agent: `runner ${hostname()}/${number}`,
      leaseSeconds,
      waitSeconds,
    };
    const claim = await backlog.write<Claimed | NothingToClaim>("start_work_session", request);
    if (claim.ticket === null) return claim;
    const { ticket, sessionId } = claim;
    if (stop.aborted || this.brake.pausedForMs > 0) {
      await backlog.write("action_work_session", { ticketId: ticket.id, sessionId, release: true });
      return undefined;
    }
    this.attempts++;
    this.start(ticket, sessionId, (worker) => attemptTicket(worker, claim), number);
    return undefined;
  }

  private freeWorker(): number {
    let number = 1;
    while (this.busy.has(number)) number++;
    return number;
  }

  private start(
    named: TicketName,
    sessionId: string | undefined,
    job: (worker: Worker) => Promise<Ending>,
    number = this.freeWorker(),
  ): void {
    const { run, brake, busy } = this;
    const ticket = { id: named.id, ticketNumber: named.ticketNumber, title: named.title };
    const place = run.workplaces.open(
      `ticket-${ticket.ticketNumber}`,
      sessionId === undefined ? undefined : { ticket, sessionId },
    );
    // A question may be answered, and its ticket claimed again, before the last attempt's work has been pushed.
    const earlier = [...busy.values()].filter(({ ticketId }) => ticketId === ticket.id).map(({ done }) => done);
    function step(name: string): void {
      place.log.line(`#${ticket.ticketNumber}: ${name}`);
      run.observer.working(number, { ticket, step: name });
    }
    const done = Promise.all(earlier)
      .then(() => job({ run, place, brake, step }))
      .catch((error): Ending => {
        this.abort(error);
        return { result: "returned", detail: messageOf(error) };
      })
      .then((ending) => {
        place.log.line(`${ending.result}: ${ending.detail}`);
        const outcome = { ...ticket, ...ending, log: place.log.path };
        this.outcomes.push(outcome);
        run.observer.ended(outcome);
      })
      .catch(this.abort)
      .finally(() => {
        busy.delete(number);
        run.observer.working(number);
        this.remove(place);
      });
    this.idleRounds = 0;
    busy.set(number, { ticketId: ticket.id, done });
  }

  /** No worker waits for this, since a worktree with installed packages takes a while to remove. */
  private remove(place: Workplace): void {
    const removal = place
      .leave()
      .catch((error) => this.run.observer.note(`${place.folder} could not be removed. ${messageOf(error)}`))
      .finally(() => this.removals.delete(removal));
    this.removals.add(removal);
  }
}
