import {
  type HeldTicket,
  type ListedSpecification,
  useHeldTickets,
  useProposals,
  useSpecifications,
} from "../api/queries.js";
import type { WaitingProposal } from "../api/types.js";

export interface Waiting {
  proposals: WaitingProposal[];
  blocked: HeldTicket[];
  reviews: ListedSpecification[];
  count: number;
}

/** All that no agent can move on without a person. */
export function useWaiting(): { data: Waiting | undefined; error: Error | null; refetch(): void } {
  const queries = [useProposals(), useHeldTickets(), useSpecifications()] as const;
  const [{ data: proposals }, { data: held }, { data: specifications }] = queries;
  const state = {
    error: queries.find(({ error }) => error)?.error ?? null,
    refetch: () => void Promise.all(queries.map((query) => query.refetch())),
  };
  if (!proposals || !held || !specifications) return { ...state, data: undefined };

  const archived = new Set(specifications.filter(({ status }) => status === "archived").map(({ id }) => id));
  const blocked = held.map(({ ticket }) => ticket).filter(({ specificationId }) => !archived.has(specificationId));
  const reviews = specifications.filter(({ status }) => status === "ready_for_review" || status === "in_review");
  return { ...state, data: { proposals, blocked, reviews, count: proposals.length + blocked.length + reviews.length } };
}
