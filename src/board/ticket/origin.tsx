import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { callTool } from "../api/request.js";
import type { Ticket, TicketBrief } from "../api/types.js";
import { ExternalLink } from "../ui/external-link.js";
import { Loaded } from "../ui/loaded.js";
import { TicketLink } from "../ui/marks.js";
import { Property } from "./property.js";

/** Only its name is shown, so it is read once. */
function Earlier({ id }: { id: string }): ReactNode {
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

export function Source({ source: { format, name, id, url } }: { source: NonNullable<Ticket["source"]> }): ReactNode {
  // An item of a checklist has no id that a person would know.
  if (format === "markdown") return name;
  return (
    <>
      <ExternalLink href={url}>{id}</ExternalLink>{" "}
      <small>
        in {name} ({format})
      </small>
    </>
  );
}

/** Where a ticket came from. */
export function Origin({ ticket: { source, splitFrom, discoveredFrom } }: { ticket: Ticket }): ReactNode {
  return (
    <>
      {splitFrom && (
        <Property name="Split from">
          <Earlier id={splitFrom} />
        </Property>
      )}
      {discoveredFrom && (
        <Property name="Found in">
          <Earlier id={discoveredFrom} />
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
