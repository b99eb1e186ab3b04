import type { UseQueryResult } from "@tanstack/react-query";
import type { FileInfo, Page, Revision } from "../api/types.js";
import { type Pages, useAll, usePages } from "../api/use-tool.js";

export function useFiles(): UseQueryResult<FileInfo[]> {
  return useAll("workspace", { operation: "list" });
}

/** Newest first. */
export function useHistory(): Pages<Page<Revision>> {
  return usePages("workspace", { operation: "history" });
}
