// What a comparison waits for, with the buttons that settle it.
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useAttention } from "../api/queries.js";
import type { TicketBrief } from "../api/types.js";
import { AcknowledgeButton, ProposalButtons } from "../changes/decisions.js";
import { comparisonPath, ticketPath } from "../paths.js";
import { RevertButton } from "./revert.js";

export function BrokenContract({ revision }: { revision: number }): ReactNode {
  const broken = useAttention().data?.items.find((item) => item.revision === revision);
  if (!broken) return null;
  return (
    <div className="notice warning">
      <p>{broken.summary}.</p>
      <div className="row wrap">
        <RevertButton to={revision - 1} label={`Revert to r${revision - 1}…`} />
        <AcknowledgeButton revision={revision} summary={broken.summary} />
      </div>
    </div>
  );
}

interface ProposalProps {
  ticket: Pick<TicketBrief, "id" | "ticketNumber" | "title">;
  /** The revision against which the gate judges it, where the page shows an older one. */
  newerBase?: number;
}

export function Proposal({ ticket: { id, ticketNumber, title }, newerBase }: ProposalProps): ReactNode {
  return (
    <div className="notice neutral">
      <p>
        Proposed by{" "}
        <Link href={ticketPath(ticketNumber)}>
          #{ticketNumber} {title}
        </Link>
        .{" "}
        {newerBase && (
          <>
            The workspace has changed since:{" "}
            <Link href={comparisonPath({ from: newerBase, ticket: ticketNumber })}>
              compare with revision {newerBase}
            </Link>
            .
          </>
        )}
      </p>
      <ProposalButtons ticketId={id} />
    </div>
  );
}
