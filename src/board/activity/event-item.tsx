import "./events.css";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Event } from "../api/types.js";
import { specificationPath, ticketPath } from "../paths.js";
import type { Tone } from "../ui/marks.js";
import { Ago } from "../ui/time.js";

const TONES: Record<string, Tone> = {
  "ticket.claimed": "warning",
  "ticket.completed": "success",
  "ticket.blocked": "danger",
  "ticket.returned": "danger",
  "contract.approved": "accent",
  "workspace.revised": "accent",
};

function placeOf({ type, entityId, specificationId }: Event): string | undefined {
  if (type.startsWith("workspace.")) return "/workspace";
  if (type.startsWith("feedback.")) return "/feedback";
  if (entityId?.startsWith("tkt_") && type !== "ticket.deleted") return ticketPath(entityId);
  return specificationId && specificationPath(specificationId);
}

export function EventItem({ event }: { event: Event }): ReactNode {
  const href = placeOf(event);
  const isByClient = event.via?.startsWith("client");
  return (
    <li className={TONES[event.type]}>
      {href ? (
        <Link className="plain clamp" href={href}>
          {event.summary}
        </Link>
      ) : (
        <span className="clamp">{event.summary}</span>
      )}
      <small className="row">
        <Ago at={event.createdAt} />
        {(isByClient || !event.summary.startsWith(`${event.actor} `)) && (
          <span className="truncate">
            {event.actor}
            {isByClient && ` (${event.via})`}
          </span>
        )}
      </small>
    </li>
  );
}
