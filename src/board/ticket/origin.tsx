import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useTicketHistory } from "../api/queries.js";
import { callTool } from "../api/request.js";
import type { Ticket, TicketBrief } from "../api/types.js";
import { ExternalLink } from "../ui/external-link.js";
import { Loaded } from "../ui/loaded.js";
import { TicketLink } from "../ui/marks.js";
import { Property } from "./property.js";

/** Only its name is shown, so it is read once. */
function Relative({ id }: { id: string }): ReactNode {
  const args = { type: "ticket", id, fields: ["ticketNumber", "title"] };
  const query = useQuery({
    queryKey: ["get", args],
    queryFn: () => callTool<TicketBrief>("get", args),
    staleTime: "static",
  });
  return (
    <Loaded query={query} missing="A deleted ticket">
      {(ticket) => <TicketLink ticket={ticket} />}
    </Loaded>
  );
}

/** The import names a task that has no id of its own by a hash of its title. */
const MADE_UP_ID = /^[0-9a-f]{12}\b/;

export function Source({ source: { format, name, id, url } }: { source: NonNullable<Ticket["source"]> }): ReactNode {
  if (!url && MADE_UP_ID.test(id)) return name;
  return (
    <>
      <ExternalLink href={url}>{id}</ExternalLink>{" "}
      <small>
        in {name} ({format})
      </small>
    </>
  );
}

/** Only the log says which tickets took its place. */
function SplitInto({ ticketId }: { ticketId: string }): ReactNode {
  const events = useTicketHistory(ticketId).data?.pages.flatMap(({ items }) => items);
  const split = events?.find(({ type, entityId }) => type === "ticket.split" && entityId === ticketId);
  if (!split || !("partIds" in split.data) || !Array.isArray(split.data.partIds)) return null;
  return (
    <Property name="Split into">
      {split.data.partIds.map((id: string) => (
        <div key={id}>
          <Relative id={id} />
        </div>
      ))}
    </Property>
  );
}

/** Where a ticket came from, and what it became. */
export function Origin({ ticket }: { ticket: Ticket }): ReactNode {
  const { id, status, source, splitFrom, discoveredFrom } = ticket;
  return (
    <>
      {splitFrom && (
        <Property name="Split from">
          <Relative id={splitFrom} />
        </Property>
      )}
      {status === "cancelled" && <SplitInto ticketId={id} />}
      {discoveredFrom && (
        <Property name="Found in">
          <Relative id={discoveredFrom} />
        </Property>
      )}
      {source && (
        <Property name="Imported">
          <Source source={source} />
        </Property>
      )}
    </>
  );
}
