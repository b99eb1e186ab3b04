import {
  type InfiniteData,
  keepPreviousData,
  type UseInfiniteQueryResult,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { useState } from "react";
import { cache } from "./cache.js";
import { type Keys, withKeys } from "./idempotency.js";
import { callTool, request } from "./request.js";
import type { Page } from "./types.js";

export const LARGEST_PAGE = 200;

export type Pages<Result> = UseInfiniteQueryResult<InfiniteData<Result, unknown>>;

interface PageOptions {
  limit?: number;
  /** While a filter is being typed, the last results stay on the screen. */
  keepPrevious?: boolean;
  /** The answer can never change, so no event makes it stale. */
  fixed?: boolean;
  /** Tells apart the answers that the same arguments have had. */
  version?: string;
}

export function useTool<Result>(name: string, args: object): UseQueryResult<Result> {
  return useQuery({ queryKey: [name, args], queryFn: ({ signal }) => callTool<Result>(name, args, signal) });
}

type Refetching<Result> = Pick<UseQueryOptions<Result>, "refetchOnMount" | "refetchOnWindowFocus" | "refetchInterval">;

/** A route under `/api/v1` that is no tool. */
export function useResource<Result>(path: string, refetching?: Refetching<Result>): UseQueryResult<Result> {
  return useQuery({ queryKey: path.split("/"), queryFn: () => request<Result>("GET", path), ...refetching });
}

/** One page at first, and more on request. */
export function usePages<Result extends { nextOffset?: number }>(
  name: string,
  args: object,
  { limit = 50, keepPrevious, fixed, version }: PageOptions = {},
): Pages<Result> {
  return useInfiniteQuery({
    queryKey: [name, args, limit, version],
    queryFn: ({ pageParam, signal }) => callTool<Result>(name, { ...args, limit, offset: pageParam }, signal),
    initialPageParam: 0,
    getNextPageParam: (page) => page.nextOffset,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    ...(fixed && { staleTime: "static" }),
  });
}

/** Page after page, until there are no more or `most` items are in. */
export async function readPages<Result extends { nextOffset?: number }>(
  name: string,
  args: object,
  most = Number.POSITIVE_INFINITY,
): Promise<Result[]> {
  const pages: Result[] = [];
  for (let offset: number | undefined = 0; offset !== undefined && offset < most; offset = pages.at(-1)?.nextOffset) {
    pages.push(await callTool(name, { ...args, limit: LARGEST_PAGE, offset }));
  }
  return pages;
}

/** Every item, for the lists that stay short. */
export function useAll<Item>(name: string, args: object): UseQueryResult<Item[]> {
  return useQuery({
    queryKey: [name, args, "all"],
    queryFn: async () => (await readPages<Page<Item>>(name, args)).flatMap(({ items }) => items),
  });
}

/** Every write goes through this, which gives it its idempotency key. It is pending until the screen shows its effect. */
export function useAction<Input = void, Result = unknown>(
  run: (input: Input) => Promise<Result>,
): UseMutationResult<Result, Error, Input> {
  const [keys] = useState<Keys>(() => new Map());
  return useMutation({
    mutationFn: (input) => withKeys(keys, () => run(input)),
    onSuccess: () => cache.invalidateQueries(),
  });
}
