import type { Changes } from "../../db/changes.js";

/** One try at what a waiter wants. `retryInMs` is when time alone may change the answer. */
export type Attempt<T> = { got: T } | { retryInMs?: number };

export interface Wish<T> {
  /** Waiters with the same key want the same: when one gets nothing, so would the rest. */
  key: string;
  attempt(): Promise<Attempt<T>>;
  /** Ends the wait. */
  signal: AbortSignal;
}

interface Waiter {
  key: string;
  /** Resolves with nothing once this waiter has its answer. */
  takeTurn(): Promise<{ retryInMs?: number } | undefined>;
}

/** In case a replica died between its commit and telling the others. */
const RETRY_AT_LEAST_EVERY_MS = 10_000;

/** One project's waiters. A change lets them try one at a time, oldest first, until one of each key gets nothing. */
class Line {
  readonly waiters = new Set<Waiter>();
  private isServing = false;
  private hasNews = false;
  private timer?: NodeJS.Timeout;

  readonly wake = (): void => {
    this.hasNews = true;
    if (!this.isServing) void this.serve();
  };

  private async serve(): Promise<void> {
    this.isServing = true;
    clearTimeout(this.timer);
    let retryAt = 0;
    while (this.hasNews) {
      this.hasNews = false;
      retryAt = performance.now() + RETRY_AT_LEAST_EVERY_MS;
      const unserved = new Set<string>();
      for (const waiter of this.waiters) {
        const nothing = unserved.has(waiter.key) ? undefined : await waiter.takeTurn();
        if (!nothing) continue;
        unserved.add(waiter.key);
        retryAt = Math.min(retryAt, performance.now() + (nothing.retryInMs ?? Number.POSITIVE_INFINITY));
      }
    }
    if (this.waiters.size > 0) this.timer = setTimeout(this.wake, retryAt - performance.now()).unref();
    this.isServing = false;
  }
}

/** Calls that wait for their project to change. They hold no connection to the database. */
export class Waiters {
  private readonly lines = new Map<string, { line: Line; unsubscribe(): void }>();

  constructor(private readonly changes: Changes) {}

  /** Resolves with nothing if the signal comes first. An attempt that is under way by then is seen to its end. */
  wait<T>(projectId: string, { key, attempt, signal }: Wish<T>): Promise<T | undefined> {
    if (signal.aborted) return Promise.resolve(undefined);
    const { line, unsubscribe } = this.lineOf(projectId);
    return new Promise((resolve, reject) => {
      let isTrying = false;
      const leave = (answer: () => void): undefined => {
        signal.removeEventListener("abort", giveUp);
        line.waiters.delete(waiter);
        if (line.waiters.size === 0) {
          unsubscribe();
          this.lines.delete(projectId);
        }
        answer();
      };
      const giveUp = (): undefined => (isTrying ? undefined : leave(() => resolve(undefined)));
      const waiter: Waiter = {
        key,
        takeTurn() {
          isTrying = true;
          return attempt().then(
            (outcome) => {
              isTrying = false;
              if ("got" in outcome) return leave(() => resolve(outcome.got));
              return signal.aborted ? giveUp() : outcome;
            },
            (error) => leave(() => reject(error)),
          );
        },
      };
      signal.addEventListener("abort", giveUp);
      line.waiters.add(waiter);
      // The project may have changed between the caller's own try and now.
      line.wake();
    });
  }

  private lineOf(projectId: string): { line: Line; unsubscribe(): void } {
    const known = this.lines.get(projectId);
    if (known) return known;
    const line = new Line();
    const made = { line, unsubscribe: this.changes.subscribe(projectId, line.wake) };
    this.lines.set(projectId, made);
    return made;
  }
}
