import {
  type InfiniteData,
  keepPreviousData,
  type UseInfiniteQueryResult,
  type UseMutationResult,
  type UseQueryResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { cache } from "./cache.js";
import { callTool } from "./request.js";

export const LARGEST_PAGE = 200;

export type Pages<Result> = UseInfiniteQueryResult<InfiniteData<Result, unknown>>;

interface PageOptions {
  limit?: number;
  /** While a filter is being typed, the last results stay on the screen. */
  keepPrevious?: boolean;
  /** The answer can never change, so no event makes it stale. */
  fixed?: boolean;
}

export function useTool<Result>(name: string, args: object): UseQueryResult<Result> {
  return useQuery({ queryKey: [name, args], queryFn: ({ signal }) => callTool<Result>(name, args, signal) });
}

/** One page at first, and more on request. */
export function usePages<Result extends { nextOffset?: number }>(
  name: string,
  args: object,
  { limit = 50, keepPrevious, fixed }: PageOptions = {},
): Pages<Result> {
  return useInfiniteQuery({
    queryKey: [name, args, limit],
    queryFn: ({ pageParam, signal }) => callTool<Result>(name, { ...args, limit, offset: pageParam }, signal),
    initialPageParam: 0,
    getNextPageParam: (page) => page.nextOffset,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    ...(fixed && { staleTime: "static" }),
  });
}

export async function readAll<Item>(name: string, args: object, most = Number.POSITIVE_INFINITY): Promise<Item[]> {
  const items: Item[] = [];
  let offset: number | undefined = 0;
  while (offset !== undefined && items.length < most) {
    const page: { items: Item[]; nextOffset?: number } = await callTool(name, { ...args, limit: LARGEST_PAGE, offset });
    items.push(...page.items);
    offset = page.nextOffset;
  }
  return items;
}

/** Every page, for the lists that stay short. */
export function useAll<Item>(name: string, args: object): UseQueryResult<Item[]> {
  return useQuery({ queryKey: [name, args, "all"], queryFn: () => readAll<Item>(name, args) });
}

/** A write. It is pending until the screen shows its effect. */
export function useAction<Input = void, Result = unknown>(
  run: (input: Input) => Promise<Result>,
): UseMutationResult<Result, Error, Input> {
  return useMutation({ mutationFn: run, onSuccess: () => cache.invalidateQueries() });
}
