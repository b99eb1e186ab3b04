// Where a ticket stands, each with what a person can do about it. What was said about it is in the thread.
import type { ReactNode } from "react";
import type { Ticket, WorkSession } from "../api/types.js";
import { DecisionButtons } from "../changes/decisions.js";
import { type Standing, standingOf, useProposalOf } from "../changes/proposal.js";
import { ExternalLink } from "../ui/external-link.js";
import { Loaded } from "../ui/loaded.js";
import { Agent, type Tone } from "../ui/marks.js";
import { Prose } from "../ui/prose.js";
import { Ago, LastSeen } from "../ui/time.js";
import { type Block, blockOf } from "./block.js";
import { MergedButton } from "./closing.js";
import { Commit, placeOfPullRequest } from "./evidence.js";
import { ReleaseButton } from "./release.js";
import { UnblockButton } from "./unblock.js";

function Blocked({ block }: { block: Block }): ReactNode {
  return (
    <div className={block.questionId ? "notice warning" : "notice danger"}>
      <div>
        <strong>{block.questionId ? "Waits for an answer" : "Keeps failing"}</strong>{" "}
        <small>
          <Ago at={block.since} />
        </small>
        <Prose text={block.text} />
      </div>
      <UnblockButton block={block} />
    </div>
  );
}

const STANDINGS: Record<Standing, { tone: Tone; words: string }> = {
  waiting: { tone: "warning", words: "Its proposal would break the API, so it stays open until an admin approves." },
  approved: { tone: "neutral", words: "Its breaking changes are approved." },
  declined: { tone: "danger", words: "Its breaking changes were declined. The thread says why." },
};

function Proposal({ ticketId }: { ticketId: string }): ReactNode {
  return (
    <Loaded query={useProposalOf(ticketId)}>
      {({ items: [proposal] }) => {
        const standing = proposal && standingOf(proposal);
        if (!proposal || !standing) return null;
        return (
          <div className={`notice ${STANDINGS[standing].tone}`}>
            <p>{STANDINGS[standing].words}</p>
            <DecisionButtons proposal={proposal} />
          </div>
        );
      }}
    </Loaded>
  );
}

function Held({ ticket, session }: { ticket: Ticket; session: WorkSession }): ReactNode {
  return (
    <div className="notice neutral">
      <p className="row wrap in-full">
        <Agent name={session.agent} />
        <LastSeen at={session.updatedAt} leaseExpiresAt={session.leaseExpiresAt} />
      </p>
      <ReleaseButton session={{ ...session, ticketNumber: ticket.ticketNumber }} />
    </div>
  );
}

export function Notices({ ticket, sessions }: { ticket: Ticket; sessions: WorkSession[] }): ReactNode {
  const { status, contractReports, abandonedAt, submittedAt, branch, commit, noChange } = ticket;
  const block = blockOf(ticket);
  const pullRequest = ticket.pullRequests.at(-1);
  const [last] = sessions;
  const cameBack = (status === "pending" || status === "ready") && last?.status === "completed" && !block;
  const session = sessions.find((each) => each.status === "active" && each.ticketId === ticket.id);
  const breaks = contractReports.some((each) => each.landedIn === undefined && (each.needsApproval || each.approval));
  return (
    <>
      {block && <Blocked block={block} />}
      {breaks && status !== "cancelled" && <Proposal ticketId={ticket.id} />}
      {status === "active" && session && <Held ticket={ticket} session={session} />}
      {cameBack && <p className="notice accent">It came back after {last.agent} had finished. The thread says why.</p>}
      {abandonedAt && (
        <div className="notice warning">
          <p>
            Its agent went silent, and the lease ran out <Ago at={abandonedAt} />. Nobody has taken it up since.
          </p>
        </div>
      )}
      {status === "merging" && (
        <div className="notice accent">
          <p>
            <strong>Waits for its merge</strong> <small>{submittedAt && <Ago at={submittedAt} />}</small>
            <br />
            <code>{branch}</code> at {commit && <Commit hash={commit} />}
            {pullRequest && (
              <>
                , in <ExternalLink href={pullRequest.url}>{placeOfPullRequest(pullRequest)}</ExternalLink>
              </>
            )}
          </p>
          <MergedButton ticket={ticket} />
        </div>
      )}
      {noChange && (
        <p className="notice neutral">It was completed without a commit: its agent says that it needed none.</p>
      )}
    </>
  );
}
