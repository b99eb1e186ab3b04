import "./events.css";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Event } from "../api/types.js";
import { specificationPath, ticketPath } from "../paths.js";
import type { Tone } from "../ui/marks.js";
import { Ago } from "../ui/time.js";
import { wordsOf } from "./event-words.js";

const TONES: Record<string, Tone> = {
  "ticket.claimed": "warning",
  "ticket.completed": "success",
  "ticket.merged": "success",
  "ticket.blocked": "danger",
  "ticket.failed": "danger",
  "ticket.lapsed": "danger",
  "contract.broken": "danger",
  "attention.raised": "danger",
  "ticket.returned": "danger",
  "contract.approved": "accent",
  "workspace.revised": "accent",
};

function placeOf({ type, entityId, specificationId, data }: Event): string | undefined {
  if (type === "attention.raised" && "path" in data) return String(data.path);
  if (type.startsWith("workspace.")) return "/workspace";
  if (type.startsWith("feedback.")) return "/feedback";
  if (entityId?.startsWith("tkt_") && type !== "ticket.deleted") return ticketPath(entityId);
  return specificationId && specificationPath(specificationId);
}

/** Most needs come with the event that caused them, which says the same. */
function isEcho({ type, data }: Event): boolean {
  return type === "attention.raised" && "kind" in data && data.kind !== "merge" && data.kind !== "contract_broken";
}

/** With `isBrief`, a long sentence is cut to two lines. */
export function EventItem({ event, isBrief }: { event: Event; isBrief?: boolean }): ReactNode {
  if (isEcho(event)) return null;
  const href = placeOf(event);
  const look = isBrief ? "clamp" : "whole";
  const isByClient = event.via?.startsWith("client");
  return (
    <li className={TONES[event.type]}>
      {href ? (
        <Link className={`plain ${look}`} href={href}>
          {wordsOf(event)}
        </Link>
      ) : (
        <span className={look}>{wordsOf(event)}</span>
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
