// The names that the runner gives to branches and commits.
import { shortened } from "../../base/text.js";
import type { TicketName } from "../types.js";

const OURS = "specyard/";

export const isRunnersBranch = (branch: string): boolean => branch.startsWith(OURS);

/** A ticket's branch is whatever an agent once typed. It is used only if it is a plain name, and not the default branch. */
export function isUsableBranch(branch: string | undefined, defaultBranch: string): branch is string {
  return (
    branch !== undefined &&
    branch !== defaultBranch &&
    /^\w[\w-]*([./]\w[\w-]*)*$/.test(branch) &&
    !/^HEAD$|\.lock(\/|$)/.test(branch)
  );
}

/** With a part of the id, since two projects may share a repository. */
export function branchFor(
  { id, ticketNumber, branch }: TicketName & { branch?: string },
  defaultBranch: string,
): string {
  return isUsableBranch(branch, defaultBranch) ? branch : `${OURS}${ticketNumber}-${id.slice(-6)}`;
}

/** For work whose own branch someone else has pushed to meanwhile. */
export function spareBranchFor({ ticketNumber }: TicketName, commit: string): string {
  return `${OURS}${ticketNumber}-${commit.slice(0, 10)}`;
}

/** On a commit that squashes a submitted one. It is how a second runner sees that the first has merged it. */
export const submittedTrailer = (commit: string): string => `Specyard-Submitted: ${commit}`;

export function commitMessage({ ticketNumber, title }: TicketName, ...trailers: string[]): string {
  const subject = shortened(title.replace(/\s+/g, " "), 200);
  return [subject, "", `Specyard-Ticket: #${ticketNumber}`, ...trailers, ""].join("\n");
}
