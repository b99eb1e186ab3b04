// What changes by the clock alone: a deferred ticket's day comes, or a lease ends unless it was renewed.
import type { Query } from "@tanstack/react-query";
import { cache } from "../cache.js";
import { serverNow, TOLERANCE_MS } from "../clock.js";

const DEADLINES = new Set(["notBefore", "leaseExpiresAt"]);
/** A timer cannot wait much longer, and no tab stays in view for so long. */
const LONGEST_MS = 2 ** 31 - 1;

function firstDeadline(value: unknown, after: number): number {
  if (typeof value !== "object" || value === null) return Number.POSITIVE_INFINITY;
  return Object.entries(value).reduce((first, [key, inner]) => {
    const at = DEADLINES.has(key) ? Date.parse(inner) : firstDeadline(inner, after);
    return at > after ? Math.min(first, at) : first;
  }, Number.POSITIVE_INFINITY);
}

/** Calls `onPassed` whenever a deadline passes that lay ahead when its answer was read. */
export function watchDeadlines(onPassed: () => void, stop: AbortSignal): void {
  const timers = new Map<Query, ReturnType<typeof setTimeout>>();
  function watch(query: Query): void {
    clearTimeout(timers.get(query));
    timers.delete(query);
    const readAt = serverNow() - (Date.now() - query.state.dataUpdatedAt);
    const wait = firstDeadline(query.state.data, readAt - TOLERANCE_MS) + TOLERANCE_MS - serverNow();
    if (wait < LONGEST_MS) timers.set(query, setTimeout(onPassed, wait));
  }
  const queries = cache.getQueryCache();
  for (const query of queries.getAll()) watch(query);
  const unsubscribe = queries.subscribe((change) => {
    if (change.type === "updated" && change.action.type === "success") watch(change.query);
  });
  stop.addEventListener("abort", () => {
    unsubscribe();
    for (const timer of timers.values()) clearTimeout(timer);
  });
}
