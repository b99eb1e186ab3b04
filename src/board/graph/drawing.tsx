import { memo, type ReactNode } from "react";
import { Link } from "wouter";
import { useHeldTickets } from "../api/queries.js";
import { ticketPath } from "../paths.js";
import { Loaded } from "../ui/loaded.js";
import { StatusIcon } from "../ui/marks.js";
import type { GraphTicket } from "./scope.js";
import { type Layout, NODE, type Point } from "./shapes.js";
import { useLayout } from "./use-layout.js";
import { Viewport } from "./viewport.js";

interface NodeProps {
  ticket: GraphTicket;
  place?: Point;
  isCritical: boolean;
  isCentre: boolean;
  isBlocked: boolean;
}

const Node = memo(function Node({ ticket, place, isCritical, isCentre, isBlocked }: NodeProps): ReactNode {
  // A ticket that was just added waits for the next layout.
  if (!place) return null;
  return (
    <Link
      className="node row top"
      href={ticketPath(ticket.ticketNumber)}
      title={isCritical ? `${ticket.title} (on the critical path)` : ticket.title}
      style={{ ...NODE, left: place.x, top: place.y }}
      draggable={false}
      data-status={ticket.status}
      data-critical={isCritical}
      aria-current={isCentre}
    >
      <StatusIcon status={ticket.status} blocked={isBlocked} />
      <span className="clamp">
        <span className="number">#{ticket.ticketNumber}</span> {ticket.title}
      </span>
    </Link>
  );
});

function Edges({ layout, critical }: { layout: Layout; critical: string[] }): ReactNode {
  const next = new Map(critical.map((id, index) => [id, critical[index + 1]]));
  const joined = (onPath: boolean): string =>
    layout.routes.flatMap(({ from, to, path }) => ((next.get(from) === to) === onPath ? path : [])).join("");
  return (
    <svg className="edges" width={layout.width} height={layout.height} aria-hidden="true">
      <path d={joined(false)} />
      <path d={joined(true)} className="critical" />
    </svg>
  );
}

interface Props {
  tickets: GraphTicket[];
  /** Ids, in the path's order. */
  critical: string[];
  /** The number of a ticket to mark. */
  centre: number;
}

export function Drawing({ tickets, critical, centre }: Props): ReactNode {
  const onPath = new Set(critical);
  const blocked = new Set(useHeldTickets().data?.map(({ ticket }) => ticket.id));
  const inFocus =
    tickets.find(({ ticketNumber }) => ticketNumber === centre) ?? tickets.find(({ status }) => status === "active");
  const focusId = (inFocus ?? tickets.find(({ status }) => status !== "done") ?? tickets[0])?.id ?? "";
  return (
    <Loaded query={useLayout(tickets)}>
      {(layout) => (
        <Viewport width={layout.width} height={layout.height} focus={layout.places.get(focusId)} looksAhead={!centre}>
          <Edges layout={layout} critical={critical} />
          {tickets.map((ticket) => (
            <Node
              key={ticket.id}
              ticket={ticket}
              place={layout.places.get(ticket.id)}
              isCritical={onPath.has(ticket.id)}
              isBlocked={blocked.has(ticket.id)}
              isCentre={ticket.ticketNumber === centre}
            />
          ))}
        </Viewport>
      )}
    </Loaded>
  );
}
