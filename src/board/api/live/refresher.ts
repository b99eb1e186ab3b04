// Reads outdated answers again, within a budget: a tab's requests count toward the rate limit that the agents need.
import type { Query } from "@tanstack/react-query";
import { cache } from "../cache.js";
import { isPassing, requestsSent } from "../request.js";

/** A long stretch of changes costs 40 requests a minute. */
const MS_PER_REQUEST = 1500;
/** After a quiet spell this many more may go at once, so that a single change shows without a wait. */
const SAVED_REQUESTS = 8;
/** One call often makes several events. */
const GATHER_MS = 100;
const RETRY_MS = 5000;

export class Refresher {
  private readonly outdated = new Set<Query>();
  /** When the requests made so far are paid for. */
  private paidAt = 0;
  private isPlanned = false;

  /** Those that no view shows are only marked, and are read when one does. */
  outdate(isOutdated: (query: Query) => boolean): void {
    for (const query of cache.getQueryCache().getAll()) {
      if (query.meta?.isOfAnotherProject || query.isStatic() || !isOutdated(query)) continue;
      if (query.isActive()) this.outdated.add(query);
      else query.invalidate();
    }
    this.plan(GATHER_MS);
  }

  private plan(leastMs: number): void {
    if (this.isPlanned || this.outdated.size === 0) return;
    this.isPlanned = true;
    setTimeout(() => this.read(), Math.max(leastMs, this.paidAt - performance.now()));
  }

  private async read(): Promise<void> {
    // A read in flight may predate the change. It finishes first, so that a busy project cannot starve a slow one.
    const due = new Set([...this.outdated].filter(({ state }) => state.fetchStatus === "idle"));
    for (const query of due) this.outdated.delete(query);
    const startedAt = performance.now();
    const sentBefore = requestsSent();
    await cache.invalidateQueries({ predicate: (query) => due.has(query) && !isRefused(query) });
    const from = Math.max(this.paidAt, startedAt - SAVED_REQUESTS * MS_PER_REQUEST);
    this.paidAt = from + (requestsSent() - sentBefore) * MS_PER_REQUEST;

    const failed = [...due].filter((query) => query.isActive() && isPassing(query.state.error));
    for (const query of failed) this.outdated.add(query);
    this.isPlanned = false;
    if (!document.hidden) this.plan(failed.length > 0 ? RETRY_MS : GATHER_MS);
  }
}

/** It never loaded, and its error is on the screen, which each new try would make flicker. */
function isRefused({ state: { error, data } }: Query): boolean {
  return error !== null && data === undefined && !isPassing(error);
}
