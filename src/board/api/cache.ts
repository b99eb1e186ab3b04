import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { hasStatus } from "./request.js";
import type { SignedIn } from "./types.js";

export const SESSION_KEY = ["session"];

function signOutIfRefused(error: Error): void {
  if (hasStatus(error, 401)) replaceSession(null);
}

/** Nothing goes stale by age, and nothing retries by itself: `useLiveUpdates` decides when to read again. */
export const cache = new QueryClient({
  queryCache: new QueryCache({ onError: signOutIfRefused }),
  mutationCache: new MutationCache({ onError: signOutIfRefused }),
  defaultOptions: {
    queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** What one token has read is never shown to the next. */
export function replaceSession(session: SignedIn | null): void {
  cache.setQueryData(SESSION_KEY, session);
  cache.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== SESSION_KEY[0] });
}
