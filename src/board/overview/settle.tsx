// The buttons that settle each kind of need where it stands. Each shows only to a role that may use it.
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useProposals } from "../api/queries.js";
import type { AttentionItem } from "../api/types.js";
import { AcknowledgeButton, DecisionButtons } from "../changes/decisions.js";
import { ResolveButton } from "../feedback/resolve.js";
import { specificationPath } from "../paths.js";
import { CancelButton, MergedButton, ReopenButton } from "../ticket/closing.js";
import { UnblockButton } from "../ticket/unblock.js";
import { Failure } from "../ui/loaded.js";

/** All rows share one read of the proposals. */
function Decide({ ticketId }: { ticketId: string }): ReactNode {
  const { data, error, refetch } = useProposals();
  const proposal = data?.find(({ ticket }) => ticket.id === ticketId);
  return proposal ? <DecisionButtons proposal={proposal} /> : <Failure error={error} retry={refetch} />;
}

export function Settle({ item }: { item: AttentionItem }): ReactNode {
  const { kind, summary, since, ticketId, ticketNumber, specificationId, questionId, feedbackId, revision } = item;
  if (feedbackId) return <ResolveButton id={feedbackId} category="question" />;
  if (revision) return <AcknowledgeButton revision={revision} summary={summary} />;
  if (kind === "review" && specificationId) {
    return (
      <Link className="button" href={specificationPath(specificationId, "review")}>
        Review
      </Link>
    );
  }
  if (ticketId === undefined || ticketNumber === undefined) return null;
  const ticket = { id: ticketId, ticketNumber };
  switch (kind) {
    case "approval":
      return <Decide ticketId={ticketId} />;
    case "abandoned":
      return <CancelButton ticket={ticket} />;
    case "merge":
      return (
        <>
          <MergedButton ticket={ticket} />
          <ReopenButton ticket={ticket} />
        </>
      );
    default:
      return <UnblockButton block={{ ticketId, ticketNumber, questionId, since, text: summary }} />;
  }
}
