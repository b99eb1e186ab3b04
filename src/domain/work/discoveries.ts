import { unique } from "../../base/lists.js";
import type { Discovery } from "../../db/schema/index.js";
import type { Writer } from "../core/tenant.js";
import { createTickets } from "../planning/insert-tickets.js";
import { getSpecification } from "../specifications/specification.js";
import { indexPaths } from "../tickets/index-tickets.js";
import type { TicketInput } from "../tickets/input.js";
import type { TicketRow } from "../tickets/ticket.js";
import { subjectPathsOf } from "./briefing.js";

export interface DiscoveryInput {
  summary: string;
  files?: string[];
  followUp?: TicketInput;
}

/** Indexes what a holder found out, and makes all its follow-ups at once, behind its ticket. */
export async function fileDiscoveries(tx: Writer, ticket: TicketRow, found: DiscoveryInput[]): Promise<Discovery[]> {
  const drafts = found.flatMap(({ followUp }, index) =>
    followUp
      ? {
          ...followUp,
          // A key means nothing outside its own follow-up, so two may have the same.
          key: found.some((other, earlier) => earlier < index && other.followUp?.key === followUp.key)
            ? undefined
            : followUp.key,
          epicId: ticket.epicId,
          discoveredFrom: ticket.id,
          place: `discoveries[${index}].followUp`,
          dependsOn: [ticket.id, ...(followUp.dependsOn ?? [])],
        }
      : [],
  );
  const filed =
    drafts.length === 0 ? [] : await createTickets(tx, await getSpecification(tx, ticket.specificationId), drafts);
  const discoveries = found.map(({ summary, files = [], followUp }) => ({
    summary,
    files,
    ticketId: ticket.id,
    followUpId: followUp && filed.shift()?.id,
  }));
  // A discovery that names no files is about those of its ticket.
  const paths = discoveries.flatMap(({ files }) => (files.length > 0 ? files : subjectPathsOf(ticket)));
  await indexPaths(tx, "discovered", [{ id: ticket.id, paths: unique(paths) }]);
  return discoveries;
}
