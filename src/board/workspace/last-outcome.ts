// Each change ends on the workspace's page, which says what it did. The cache carries that, so a sign-out forgets it.
import { skipToken, useQuery } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { cache } from "../api/cache.js";
import type { Uploaded } from "../api/types.js";

/** `isUpload` tells it from a deletion or a revert. */
export type LastOutcome = Uploaded & { isUpload?: boolean };

const KEY = ["outcome"];

/** With null, the last one is dismissed. */
export function useShowOutcome(): (outcome: LastOutcome | null) => void {
  const [path, navigate] = useLocation();
  return (outcome) => {
    cache.setQueryData(KEY, outcome);
    if (path !== "/workspace") navigate("/workspace");
  };
}

export function useLastOutcome(): LastOutcome | null | undefined {
  return useQuery<LastOutcome | null>({ queryKey: KEY, queryFn: skipToken, staleTime: "static" }).data;
}
