import type { Server } from "../../client/server.js";
import type { WorkSession } from "../../domain/tickets/session.js";
import type { Ticket } from "../../domain/tickets/ticket.js";
import type { Submission } from "./find-merge.js";

const FIELDS = ["id", "ticketNumber", "title", "repository", "branch", "commit", "mergedCommits", "createdAt"] as const;

export type MergingTicket = Pick<Ticket, (typeof FIELDS)[number]>;

/** Where the ticket or the repository has no name, the commits alone decide. */
export async function mergingTickets(server: Server, repository: string | undefined): Promise<MergingTicket[]> {
  const all = await server.all<MergingTicket>("list", { type: "tickets", status: ["merging"], fields: FIELDS });
  return all.filter(
    (ticket) => !repository || !ticket.repository || ticket.repository.toLowerCase() === repository.toLowerCase(),
  );
}

export async function submissionOf(server: Server, ticket: MergingTicket): Promise<Submission> {
  const { id, ticketNumber, commit = "", mergedCommits, createdAt } = ticket;
  const newestFirst = await server.all<Pick<WorkSession, "status" | "commit" | "createdAt">>("list", {
    type: "work_sessions",
    ticketId: id,
    fields: ["status", "commit", "createdAt"],
  });
  const earlier = newestFirst.filter((session) => session.status === "completed" && session.commit !== commit);
  return {
    ticketNumber,
    commit,
    mergedCommits,
    earlierCommits: earlier.map((session) => session.commit),
    firstClaimedAt: newestFirst.at(-1)?.createdAt ?? createdAt,
    lastClaimedAt: newestFirst[0]?.createdAt ?? createdAt,
  };
}
