import type { ReactNode } from "react";
import type { TicketStatus } from "../api/types.js";
import { StatusIcon } from "../ui/marks.js";
import { Section } from "../ui/page.js";
import { TICKET_STATUSES } from "../words.js";

const STATUSES: TicketStatus[] = ["pending", "ready", "active", "merging", "done", "cancelled"];

function Arrow({ className }: { className?: string }): ReactNode {
  return (
    <svg className="edges" width="14" height="14" aria-hidden="true">
      <path className={className} d="M0 7h13m-4-3.5L13 7l-4 3.5" />
    </svg>
  );
}

export function Legend(): ReactNode {
  return (
    <Section title="Legend">
      <ul className="legend">
        {STATUSES.map((status) => (
          <li key={status}>
            <StatusIcon status={status} /> {TICKET_STATUSES[status]}
          </li>
        ))}
        <li>
          <StatusIcon status="pending" blocked /> Blocked
        </li>
        <li>
          <span className="outside-sample" /> From elsewhere
        </li>
        <li>
          <Arrow /> Comes before
        </li>
        <li>
          <Arrow className="critical" /> Critical path
        </li>
      </ul>
    </Section>
  );
}
