// The reads that several views share.
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useSession } from "./session.js";
import type {
  AttentionItem,
  Epic,
  Event,
  Feedback,
  LiveSession,
  Page,
  Repository,
  SessionsReport,
  Specification,
  WaitingProposal,
} from "./types.js";
import { LARGEST_PAGE, type Pages, readPages, useAll, usePages, useResource, useTool } from "./use-tool.js";

const SPECIFICATION_FIELDS = [
  "title",
  "status",
  "progress",
  "ticketCount",
  "completedTicketCount",
  "updatedAt",
  "kind",
  "repository",
] as const;

export type ListedSpecification = Pick<Specification, "id" | (typeof SPECIFICATION_FIELDS)[number]>;

export function useSpecifications(): UseQueryResult<ListedSpecification[]> {
  return useAll("list", { type: "specifications", fields: SPECIFICATION_FIELDS });
}

export function inboxFirst(specifications: ListedSpecification[]): ListedSpecification[] {
  return specifications.toSorted((a, b) => Number(b.kind === "inbox") - Number(a.kind === "inbox"));
}

export function useEpics(specificationId: string): UseQueryResult<Epic[]> {
  return useAll("list", { type: "epics", specificationId });
}

export function useProposals(): UseQueryResult<WaitingProposal[]> {
  return useAll("workspace", { operation: "proposals" });
}

/** The oldest of what needs a person, and how many there are in all. */
export function useAttention(): UseQueryResult<Page<AttentionItem>> {
  return useTool("get_report", { type: "attention", limit: LARGEST_PAGE });
}

export function useOpenFeedback(): UseQueryResult<Feedback[]> {
  return useAll("feedback", { operation: "list", status: "open" });
}

export function useLiveSessions(): UseQueryResult<LiveSession[]> {
  const args = { type: "sessions", scope: "project", scopeId: useSession().project.id };
  return useQuery({
    queryKey: ["get_report", args],
    queryFn: async () => (await readPages<SessionsReport>("get_report", args)).flatMap((page) => page.workSessions),
  });
}

export function useRepositories(): UseQueryResult<{ items: Repository[] }> {
  return useResource("repositories");
}

/** Newest first. */
export function useTicketHistory(ticketId: string): Pages<Page<Event>> {
  return usePages("get_report", { type: "activity", ticketId });
}
