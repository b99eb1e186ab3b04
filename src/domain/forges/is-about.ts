import type { ForgeFact, PullRequestFact } from "../../db/schema/index.js";
import { isSameCommit } from "../tickets/checks.js";
import type { TicketRow } from "../tickets/ticket.js";

export interface History {
  /** What each round submitted, oldest first. */
  submissions: { branch: string | null; commit: string }[];
  firstClaimedAt: string;
  lastClaimedAt: string;
}

/** Forges ignore the case of a repository's name. */
const isSameName = (one: string | undefined, other: string): boolean => one?.toLowerCase() === other.toLowerCase();

/** A link may lead to any page of the pull request. */
export function isLinked({ pullRequests }: TicketRow, fact: PullRequestFact): boolean {
  const { host, pathname } = new URL(fact.url);
  return pullRequests.some(
    ({ url, number, repository = "" }) =>
      number === fact.number &&
      new URL(url).host === host &&
      (isSameName(repository, fact.repository) || new URL(url).pathname === pathname),
  );
}

/** By its link, or by repository, branch and commit. A fork's branch of the same name is not the ticket's. */
export function isAbout(fact: ForgeFact, ticket: TicketRow, { submissions }: History): boolean {
  const inRepository = ticket.repository === null || isSameName(ticket.repository, fact.repository);
  const ofCommit = inRepository ? submissions.filter(({ commit }) => isSameCommit(commit, fact.commit)) : [];
  if (fact.kind === "check") return ofCommit.length > 0;
  return isLinked(ticket, fact) || (!fact.isFromFork && ofCommit.some(({ branch }) => branch === fact.branch));
}
