import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { FileInfo, Page, Revision } from "../api/types.js";
import { type Pages, readPages, usePages } from "../api/use-tool.js";

export interface Listing {
  revision: number;
  files: FileInfo[];
}

/** Every file, now or at a revision. */
export async function readListing(revision?: number): Promise<Listing> {
  const pages = await readPages<Page<FileInfo> & { revision: number }>("workspace", { operation: "list", revision });
  return { revision: pages[0]?.revision ?? 0, files: pages.flatMap(({ items }) => items) };
}

export function useListing(revision?: number): UseQueryResult<Listing> {
  return useQuery({
    queryKey: ["workspace", { operation: "list", revision }],
    queryFn: () => (revision === 0 ? { revision, files: [] } : readListing(revision)),
    ...(revision !== undefined && { staleTime: "static" }),
  });
}

/** Newest first. With a path, those that changed that file. */
export function useHistory(path?: string, limit?: number): Pages<Page<Revision>> {
  return usePages("workspace", { operation: "history", path }, { limit });
}
