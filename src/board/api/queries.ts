// The reads that several views share.
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { request } from "./request.js";
import { useSession } from "./session.js";
import type {
  AttentionItem,
  Epic,
  Feedback,
  LiveSession,
  Page,
  Repository,
  SessionsReport,
  Specification,
  WaitingProposal,
} from "./types.js";
import { LARGEST_PAGE, readPages, useAll, useTool } from "./use-tool.js";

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
export type ListedEpic = Omit<Epic, "description">;

export function useSpecifications(): UseQueryResult<ListedSpecification[]> {
  return useAll("list", { type: "specifications", fields: SPECIFICATION_FIELDS });
}

export function useEpics(specificationId: string): UseQueryResult<ListedEpic[]> {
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
  return useQuery({
    queryKey: ["repositories"],
    queryFn: () => request<{ items: Repository[] }>("GET", "repositories"),
  });
}
