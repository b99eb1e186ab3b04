import type { ReactNode } from "react";
import { useLiveSessions, useProposals } from "../api/queries.js";
import type { Ticket } from "../api/types.js";
import { keyed } from "../ui/keyed.js";
import { Agent } from "../ui/marks.js";
import { Prose } from "../ui/prose.js";
import { Ago, Lease } from "../ui/time.js";
import { ApproveButton, ClearBlockButton, DeclineButton, ReleaseButton } from "./ticket-actions.js";

/** Where the ticket stands, each with what a person can do about it. */
export function Notices({ ticket }: { ticket: Ticket }): ReactNode {
  const proposal = useProposals().data?.find((each) => each.ticket.id === ticket.id);
  const session = useLiveSessions().data?.find(({ ticketId }) => ticketId === ticket.id);
  return (
    <>
      {ticket.blockReason && (
        <div className="notice danger">
          <div>
            <strong>Blocked {ticket.blockedAt && <Ago at={ticket.blockedAt} />}</strong>
            <Prose text={ticket.blockReason} />
          </div>
          <ClearBlockButton ticket={ticket} />
        </div>
      )}
      {proposal && (
        <div className="notice warning">
          <p>Its proposal would break the API, so it stays open until an admin approves.</p>
          <DeclineButton proposal={proposal} />
          <ApproveButton proposal={proposal} />
        </div>
      )}
      {session && (
        <div className="notice neutral">
          <p className="row wrap">
            <Agent name={session.agent} />
            <small>
              seen <Ago at={session.lastCallAt} /> · lease <Lease until={session.leaseExpiresAt} />
            </small>
          </p>
          <ReleaseButton session={session} />
        </div>
      )}
      {keyed(ticket.reviewNotes).map(([key, note]) => (
        <div key={key} className="notice accent">
          <div>
            <strong>A reviewer asked for changes</strong>
            <Prose text={note} />
          </div>
        </div>
      ))}
    </>
  );
}
