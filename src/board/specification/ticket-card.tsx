import { GitPullRequest } from "lucide-react";
import { memo, type ReactNode } from "react";
import { Link } from "wouter";
import { serverNow } from "../api/clock.js";
import type { Complexity, TicketWith } from "../api/types.js";
import { ticketPath } from "../paths.js";
import { isBlocked } from "../ticket/block.js";
import { placeOfPullRequest, TestVerdict } from "../ticket/evidence.js";
import { ExternalLink } from "../ui/external-link.js";
import { Agent, Badge, PriorityIcon, TicketName } from "../ui/marks.js";
import { Lease } from "../ui/time.js";
import { COMPLEXITIES, counted, dayInWords } from "../words.js";

export const CARD_FIELDS = [
  "ticketNumber",
  "title",
  "status",
  "priority",
  "complexity",
  "tags",
  "assignee",
  "repository",
  "claim",
  "blockReason",
  "questionId",
  "awaitsApproval",
  "abandonedAt",
  "notBefore",
  "contractReports",
  "pullRequests",
  "testResults",
  "branch",
] as const;

export type CardTicket = TicketWith<typeof CARD_FIELDS>;

const TAGS_SHOWN = 2;
const SIZES: Record<Complexity, string> = { small: "S", medium: "M", large: "L", xlarge: "XL" };

/** What keeps it from going on. */
function Holdups({ ticket }: { ticket: CardTicket }): ReactNode {
  const { status, questionId, contractReports, abandonedAt, notBefore } = ticket;
  if (status === "done" || status === "cancelled") return null;
  return (
    <>
      {isBlocked(ticket) &&
        (questionId ? <Badge tone="warning">Question</Badge> : <Badge tone="danger">Keeps failing</Badge>)}
      {contractReports.some(({ needsApproval }) => needsApproval) && <Badge tone="warning">Needs approval</Badge>}
      {abandonedAt && <Badge tone="warning">Lease ran out</Badge>}
      {notBefore && Date.parse(notBefore) > serverNow() && <Badge>From {dayInWords(notBefore)}</Badge>}
    </>
  );
}

function Merge({ pullRequests, testResults, branch }: CardTicket): ReactNode {
  const pullRequest = pullRequests.at(-1);
  const checks = testResults.filter(({ verified }) => verified);
  const passed = checks.filter((check) => check.passed).length;
  return (
    <div className="stack tight card-foot">
      <small className="row top">
        <GitPullRequest />
        {pullRequest ? (
          <ExternalLink href={pullRequest.url}>{placeOfPullRequest(pullRequest)}</ExternalLink>
        ) : (
          <code>{branch}</code>
        )}
      </small>
      <small className="row">
        <TestVerdict passed={checks.length > 0 ? passed === checks.length : undefined} />
        <span className="grow">{checks.length > 0 ? `${counted(passed, "check")} passed` : "No checks yet"}</span>
      </small>
    </div>
  );
}

/** `homeRepository` is the specification's, which its cards do not repeat. */
export const TicketCard = memo(function TicketCard(props: { ticket: CardTicket; homeRepository?: string }): ReactNode {
  const { ticket, homeRepository } = props;
  const { ticketNumber, status, priority, complexity, tags, claim, assignee, repository } = ticket;
  return (
    <li className={`card ${status}`}>
      <Link className="clamp" href={ticketPath(ticketNumber)}>
        <TicketName ticket={ticket} />
      </Link>
      <span className="row wrap">
        <PriorityIcon priority={priority} />
        <small title={COMPLEXITIES[complexity]}>{SIZES[complexity]}</small>
        <Holdups ticket={ticket} />
        {[...new Set(tags)].slice(0, TAGS_SHOWN).map((tag) => (
          <Badge key={tag}>{tag}</Badge>
        ))}
        {repository !== homeRepository && <small className="truncate">{repository}</small>}
        {assignee && !claim && <small className="truncate">for {assignee}</small>}
      </span>
      {claim && (
        <small className="row wrap card-foot in-full">
          <Agent name={claim.agent} />
          <Lease until={claim.leaseExpiresAt} />
        </small>
      )}
      {status === "merging" && <Merge {...ticket} />}
    </li>
  );
});
