import { memo, type ReactNode } from "react";
import { Link } from "wouter";
import { useAttention } from "../api/queries.js";
import type { TreeTicket } from "../api/types.js";
import { ticketPath } from "../paths.js";
import { Loaded } from "../ui/loaded.js";
import { StatusIcon, TicketName } from "../ui/marks.js";
import { isOutside } from "./scope.js";
import { type Layout, NODE, type Point, type Route } from "./shapes.js";
import { useLayout } from "./use-layout.js";
import { Viewport } from "./viewport.js";

interface NodeProps {
  ticket: TreeTicket;
  place?: Point;
  /** The title of its epic or specification, where that is not the one drawn. */
  home?: string;
  isCritical: boolean;
  isCentre: boolean;
  isBlocked: boolean;
}

const Node = memo(function Node({ ticket, place, home, isCritical, isCentre, isBlocked }: NodeProps): ReactNode {
  // A ticket that was just added waits for the next layout.
  if (!place) return null;
  return (
    <Link
      className="node row top"
      href={ticketPath(ticket.ticketNumber)}
      title={`${ticket.title}${home ? `, in ${home}` : ""}${isCritical ? " (on the critical path)" : ""}`}
      style={{ ...NODE, left: place.x, top: place.y }}
      draggable={false}
      data-status={ticket.status}
      data-critical={isCritical}
      data-outside={isOutside(ticket)}
      aria-current={isCentre}
    >
      <StatusIcon status={ticket.status} blocked={isBlocked} />
      <span className="grow">
        <span className={home ? "truncate" : "clamp"}>
          <TicketName ticket={ticket} />
        </span>
        {home && <small className="truncate">{home}</small>}
      </span>
    </Link>
  );
});

/** Every edge arrives from the left, so its arrowhead is the same two strokes. */
const withArrowhead = ({ path }: Route): string => `${path}m-5,-4l5,4l-5,4`;

function Edges({ layout, critical }: { layout: Layout; critical: string[] }): ReactNode {
  const next = new Map(critical.map((id, index) => [id, critical[index + 1]]));
  const joined = (onPath: boolean): string =>
    layout.routes
      .filter(({ from, to }) => (next.get(from) === to) === onPath)
      .map(withArrowhead)
      .join("");
  return (
    <svg className="edges" width={layout.width} height={layout.height} aria-hidden="true">
      <path d={joined(false)} />
      <path d={joined(true)} className="critical" />
    </svg>
  );
}

/** What must be in view at first, the most wanted first: the marked ticket, or the work that can start or is under way. */
function inFocus(tickets: TreeTicket[], centre: number): TreeTicket[] {
  const own = tickets.filter((ticket) => !isOutside(ticket));
  const having = (wanted: string): TreeTicket[] => own.filter(({ status }) => status === wanted);
  const choices = [
    tickets.filter(({ ticketNumber }) => ticketNumber === centre),
    [...having("ready"), ...having("active")],
    having("pending").slice(0, 1),
  ];
  return choices.find(({ length }) => length > 0) ?? own.slice(0, 1);
}

interface Props {
  tickets: TreeTicket[];
  /** Ids, in the path's order. */
  critical: string[];
  /** The number of a ticket to mark. */
  centre: number;
  /** Of epics and specifications, by id. */
  titles: Record<string, string>;
  /** Under this name the drawing is found as it was left. */
  name: string;
}

export function Drawing({ tickets, critical, centre, titles, name }: Props): ReactNode {
  const onPath = new Set(critical);
  const blocks = useAttention().data?.items.filter(({ kind }) => kind === "question" || kind === "failing");
  const blocked = new Set(blocks?.map(({ ticketId }) => ticketId));
  return (
    <Loaded query={useLayout(tickets)}>
      {(layout) => (
        <Viewport
          name={name}
          width={layout.width}
          height={layout.height}
          focus={inFocus(tickets, centre).flatMap(({ id }) => layout.places.get(id) ?? [])}
          looksAhead={!centre}
        >
          <Edges layout={layout} critical={critical} />
          {tickets.map((ticket) => (
            <Node
              key={ticket.id}
              ticket={ticket}
              place={layout.places.get(ticket.id)}
              home={titles[ticket.specificationId ?? ticket.epicId ?? ""]}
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
