import { RUNNER_CHECK } from "../../base/vocabulary.js";
import type { Ticket } from "../../domain/tickets/ticket.js";
import { isUsableBranch } from "../git/names.js";
import type { MergeMode, Run, RunOptions, TicketName } from "../types.js";

/** A `merging` ticket's work, tested and on the remote. */
export interface Submission {
  ticket: TicketName & Pick<Ticket, "testCommands" | "pullRequests">;
  branch: string;
  commit: string;
}

/**
 * The name of the check by which a runner says that it has tested a commit, and how it means to merge it. Only a `ci`
 * token can record a check. So no runner pushes what an agent submitted by itself, or what waits for a review.
 */
export const submittedBy = (mode: MergeMode): string => `${RUNNER_CHECK} --merge ${mode}`;

export const PULL_REQUEST_CHECK = `${RUNNER_CHECK}: pull request`;

const FIELDS = [
  "ticketNumber",
  "title",
  "tags",
  "repository",
  "branch",
  "commit",
  "checks",
  "submittedAt",
  "testCommands",
  "pullRequests",
];

function matches(ticket: Ticket, { tags, repository, orNoRepository }: RunOptions["filter"]): boolean {
  if (tags && !tags.some((tag) => ticket.tags.includes(tag))) return false;
  return ticket.repository === undefined ? orNoRepository : (repository ?? ticket.repository) === ticket.repository;
}

/** What a runner like this one has submitted, and has not yet merged or opened a pull request for. */
export async function unfinishedSubmissions({
  backlog,
  options,
  remote,
}: Run): Promise<(Submission & { since: number })[]> {
  const { specificationId } = options.filter;
  if (options.merge === "pull-request" && options.pullRequest === undefined) return [];
  const merging = await backlog.all<Ticket>("list", {
    type: "tickets",
    status: ["merging"],
    fields: FIELDS,
    specificationId,
  });
  return merging.flatMap((ticket) => {
    const { branch, commit, checks, submittedAt = "" } = ticket;
    const has = (name: string): boolean =>
      checks.some((check) => check.name === name && check.commit === commit && check.passed);
    const isOurs = has(submittedBy(options.merge)) && matches(ticket, options.filter);
    if (!isOurs || has(PULL_REQUEST_CHECK) || !commit || !isUsableBranch(branch, remote.defaultBranch)) return [];
    return { ticket, branch, commit, since: Date.parse(submittedAt) };
  });
}
