import { type Query, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useRef } from "react";
import { cache } from "./cache.js";
import { serverNow } from "./clock.js";
import { useLiveSessions } from "./queries.js";
import { isPassing, request } from "./request.js";
import type { EventFeed } from "./types.js";

const POLL_MS = 750;
const POLL_TIMEOUT_MS = 10_000;
const FEED = "events";

function isOutdated({ queryKey, state, meta }: Query, hasChanged: boolean): boolean {
  if (queryKey[0] === FEED || meta?.isOfAnotherProject) return false;
  // What never loaded has its error on the screen, which each new try would make flicker.
  if (state.error && state.data === undefined) return hasChanged && isPassing(state.error);
  return hasChanged || isPassing(state.error);
}

/** Reads what is on the screen again whenever the project has changed. Returns whether the server answers. */
export function useLiveUpdates(): boolean {
  const sessions = useLiveSessions().data;
  const feed = useQuery({
    queryKey: [FEED],
    queryFn: () => request<EventFeed>("GET", "events?limit=0", { signal: AbortSignal.timeout(POLL_TIMEOUT_MS) }),
    refetchInterval: POLL_MS,
    refetchOnWindowFocus: "always",
  });
  const seen = useRef<number>(undefined);
  const due = useRef(new Set<Query>());

  const catchUp = useEffectEvent(() => {
    if (!feed.isSuccess) return;
    // A lease lapses by the clock, without an event.
    const hasLapsed = sessions?.some(({ leaseExpiresAt }) => Date.parse(leaseExpiresAt) <= serverNow()) ?? false;
    const hasChanged = feed.data.latest !== seen.current || hasLapsed;
    seen.current = feed.data.latest;
    for (const query of cache.getQueryCache().getAll()) if (isOutdated(query, hasChanged)) due.current.add(query);
    // A read in flight may predate the change. It finishes first, so that a busy project cannot starve a slow one.
    const idle = new Set([...due.current].filter((query) => query.state.fetchStatus === "idle"));
    for (const query of idle) due.current.delete(query);
    if (idle.size > 0) void cache.invalidateQueries({ predicate: (query) => idle.has(query) });
  });

  const polledAt = Math.max(feed.dataUpdatedAt, feed.errorUpdatedAt);
  useEffect(() => {
    if (polledAt > 0) catchUp();
  }, [polledAt]);
  return !feed.isError;
}
