import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { ACCOUNT_KEY } from "./cache.js";
import { request } from "./request.js";
import type { Account } from "./types.js";

export type Person = NonNullable<Account["person"]>;

/** The identity provider, if the server has one, and who is signed in through it. */
export function useAccount(): UseQueryResult<Account> {
  return useQuery({ queryKey: ACCOUNT_KEY, queryFn: () => request<Account>("GET", "account") });
}
