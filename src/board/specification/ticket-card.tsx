import { memo, type ReactNode } from "react";
import { Link } from "wouter";
import type { Complexity, TicketWith } from "../api/types.js";
import { ticketPath } from "../paths.js";
import { Agent, Badge, PriorityIcon } from "../ui/marks.js";
import { Lease } from "../ui/time.js";
import { COMPLEXITIES } from "../words.js";

export const CARD_FIELDS = [
  "ticketNumber",
  "title",
  "priority",
  "complexity",
  "tags",
  "claim",
  "blockReason",
  "contractReports",
] as const;

export type CardTicket = TicketWith<typeof CARD_FIELDS>;

const TAGS_SHOWN = 2;
const SIZES: Record<Complexity, string> = { small: "S", medium: "M", large: "L", xlarge: "XL" };

export const TicketCard = memo(function TicketCard({ ticket }: { ticket: CardTicket }): ReactNode {
  const { ticketNumber, title, priority, complexity, tags, claim, blockReason, contractReports } = ticket;
  return (
    <li>
      <Link className="card" href={ticketPath(ticketNumber)}>
        <span className="clamp">
          <span className="number">#{ticketNumber}</span> {title}
        </span>
        <span className="row wrap">
          <PriorityIcon priority={priority} />
          <small title={COMPLEXITIES[complexity]}>{SIZES[complexity]}</small>
          {blockReason && <Badge tone="danger">Blocked</Badge>}
          {contractReports.some(({ needsApproval }) => needsApproval) && <Badge tone="warning">Needs approval</Badge>}
          {[...new Set(tags)].slice(0, TAGS_SHOWN).map((tag) => (
            <Badge key={tag}>{tag}</Badge>
          ))}
        </span>
        {claim && (
          <small className="row claim">
            <Agent name={claim.agent} />
            <Lease until={claim.leaseExpiresAt} />
          </small>
        )}
      </Link>
    </li>
  );
});
