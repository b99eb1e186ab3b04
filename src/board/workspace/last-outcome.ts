import { useLocation } from "wouter";
import { useHistoryState } from "wouter/use-browser-location";
import type { Uploaded } from "../api/types.js";

/** Each change ends on the workspace's page, which says what it did. The entry in the browser's history carries that. */
export function useShowOutcome(): (outcome?: Uploaded) => void {
  const [path, navigate] = useLocation();
  return (outcome) => navigate("/workspace", { state: { outcome }, replace: path === "/workspace" });
}

export function useLastOutcome(): Uploaded | undefined {
  return useHistoryState<{ outcome?: Uploaded } | null>()?.outcome;
}
