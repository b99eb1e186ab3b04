// The small signs that stand beside a name.
import "./marks.css";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Priority, Role, SpecificationStatus, TicketBrief, TicketStatus } from "../api/types.js";
import { ticketPath } from "../paths.js";
import { figure, PRIORITIES, SPECIFICATION_STATUSES, TICKET_STATUSES } from "../words.js";

export type Tone = "neutral" | "accent" | "success" | "warning" | "danger";

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

const SPECIFICATION_TONES: Record<SpecificationStatus, Tone> = {
  draft: "neutral",
  planning: "neutral",
  ready: "neutral",
  in_progress: "warning",
  ready_for_review: "accent",
  in_review: "accent",
  reviewed: "success",
  completed: "success",
  archived: "neutral",
};

export function SpecificationBadge({ status }: { status: SpecificationStatus }): ReactNode {
  return <Badge tone={SPECIFICATION_TONES[status]}>{SPECIFICATION_STATUSES[status]}</Badge>;
}

export function RoleBadge({ of }: { of: Role }): ReactNode {
  return <Badge tone={of === "admin" ? "accent" : "neutral"}>{of}</Badge>;
}

export function StatusIcon({ status, blocked }: { status: TicketStatus; blocked?: boolean }): ReactNode {
  const look = blocked ? "blocked" : status;
  const label = blocked ? "Blocked" : TICKET_STATUSES[status];
  return (
    <svg className={`status-icon ${look}`} width="14" height="14" viewBox="0 0 14 14" role="img" aria-label={label}>
      <circle cx="7" cy="7" r="5.75" />
      {look === "active" && <path d="M7 3.5a3.5 3.5 0 0 1 0 7z" />}
      {look === "merging" && <path d="M7 3.5A3.5 3.5 0 1 1 3.5 7H7z" />}
      {look === "done" && <path d="m4.4 7.2 1.8 1.8 3.4-3.7" />}
      {look === "cancelled" && <path d="m5 5 4 4m0-4-4 4" />}
      {look === "blocked" && <path d="M4.5 7h5" />}
    </svg>
  );
}

const BARS: Record<Priority, number> = { low: 1, medium: 2, high: 3, critical: 3 };

export function PriorityIcon({ priority }: { priority: Priority }): ReactNode {
  return (
    <svg className={`priority-icon ${priority}`} width="14" height="14" viewBox="0 0 14 14" role="img">
      <title>{`${PRIORITIES[priority]} priority`}</title>
      {[1, 2, 3].map((bar) => (
        <rect
          key={bar}
          x={4.5 * bar - 3.5}
          y={10.5 - 3 * bar}
          width={3}
          height={2 + 3 * bar}
          rx={1}
          opacity={bar <= BARS[priority] ? 1 : 0.25}
        />
      ))}
    </svg>
  );
}

export function Completion({ of }: { of: { ticketCount: number; completedTicketCount: number } }): ReactNode {
  return (
    <span className="completion">
      <progress max={of.ticketCount || 1} value={of.completedTicketCount} aria-label="Tickets done" />
      <small className="number">
        {figure(of.completedTicketCount)}/{figure(of.ticketCount)}
      </small>
    </span>
  );
}

export function ProgressRing({ percent }: { percent: number }): ReactNode {
  return (
    <svg className="progress-ring" width="16" height="16" viewBox="0 0 16 16" aria-hidden="true">
      <circle cx="8" cy="8" r="5.5" />
      <circle cx="8" cy="8" r="5.5" pathLength={100} strokeDasharray={`${percent} 100`} />
    </svg>
  );
}

/** An agent keeps its colour everywhere. A long name wraps, since names often differ only at their end. */
export function Agent({ name }: { name: string }): ReactNode {
  const letters = [...name];
  const hue = letters.reduce((sum, letter) => (sum * 31 + 47 * letter.charCodeAt(0)) % 360, 0);
  return (
    <span className="agent">
      <span className="avatar" style={{ background: `oklch(0.5 0.11 ${hue})` }} aria-hidden="true">
        {letters[0]}
      </span>
      <span className="clamp">{name}</span>
    </span>
  );
}

type Named = Pick<TicketBrief, "ticketNumber" | "title">;

export function TicketName({ ticket }: { ticket: Named }): ReactNode {
  return (
    <>
      <span className="number">#{ticket.ticketNumber}</span> {ticket.title}
    </>
  );
}

export function TicketLink({ ticket }: { ticket: Named }): ReactNode {
  return (
    <Link className="plain truncate" href={ticketPath(ticket.ticketNumber)}>
      <TicketName ticket={ticket} />
    </Link>
  );
}
