import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { hasStatus } from "./request.js";
import type { SignedIn } from "./types.js";

export const SESSION_KEY = ["session"];
export const ACCOUNT_KEY = ["account"];

/** How long a view that was left keeps its pages, for Back. */
const KEPT_MS = 30 * 60_000;

export function signOutIfRefused(error: Error): void {
  if (hasStatus(error, 401)) replaceSession(null);
}

/** Nothing goes stale by age, and nothing retries by itself: `useLiveUpdates` decides when to read again. */
export const cache = new QueryClient({
  queryCache: new QueryCache({ onError: (error, { meta }) => meta?.isOfAnotherProject || signOutIfRefused(error) }),
  mutationCache: new MutationCache({ onError: signOutIfRefused }),
  defaultOptions: {
    queries: { staleTime: Number.POSITIVE_INFINITY, gcTime: KEPT_MS, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** What one token has read is never shown to the next. */
export function replaceSession(session: SignedIn | null): void {
  cache.setQueryData(SESSION_KEY, session);
  cache.removeQueries({ predicate: ({ queryKey }) => ![SESSION_KEY[0], ACCOUNT_KEY[0]].includes(String(queryKey[0])) });
  // The signed-out page waits for this one, and a query that is removed never answers.
  void cache.resetQueries({ queryKey: ACCOUNT_KEY });
}
