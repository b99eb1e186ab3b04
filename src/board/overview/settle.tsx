// The buttons that settle each kind of need where it stands. Each shows only to a role that may use it.

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useProposals } from "../api/queries.js";
import { callTool } from "../api/request.js";
import { useMayApproveReviews } from "../api/session.js";
import type { AttentionItem, Dossier } from "../api/types.js";
import { AcknowledgeButton, DecisionButtons } from "../changes/decisions.js";
import { ResolveButton } from "../feedback/resolve.js";
import { specificationPath } from "../paths.js";
import { ApproveReviewDialog } from "../specification/approve-review.js";
import { CancelButton, MergedButton, ReopenButton } from "../ticket/closing.js";
import { UnblockButton } from "../ticket/unblock.js";
import { useOpenDialog } from "../ui/dialog.js";
import { Failure } from "../ui/loaded.js";

/** All rows share one read of the proposals. */
function Decide({ ticketId }: { ticketId: string }): ReactNode {
  const { data, error, refetch } = useProposals();
  const proposal = data?.find(({ ticket }) => ticket.id === ticketId);
  return proposal ? <DecisionButtons proposal={proposal} /> : <Failure error={error} retry={refetch} />;
}

/** The review is read only when it is asked for, since it may be large. */
function Review({ specificationId }: { specificationId: string }): ReactNode {
  const open = useOpenDialog();
  const reading = useMutation({
    mutationFn: () => callTool<Dossier>("review_specification", { action: "show", specificationId }),
    onSuccess: (dossier) => open(<ApproveReviewDialog opened={dossier} />),
  });
  return (
    <>
      <Failure error={reading.error} />
      <Link className="button" href={specificationPath(specificationId, "review")}>
        Read the evidence
      </Link>
      {useMayApproveReviews() && (
        <button type="button" className="button" aria-busy={reading.isPending} onClick={() => reading.mutate()}>
          Approve…
        </button>
      )}
    </>
  );
}

export function Settle({ item }: { item: AttentionItem }): ReactNode {
  const { kind, summary, since, ticketId, ticketNumber, specificationId, questionId, feedbackId, revision } = item;
  if (feedbackId) return <ResolveButton id={feedbackId} category="question" />;
  if (revision) return <AcknowledgeButton revision={revision} summary={summary} />;
  if (kind === "review" && specificationId) return <Review specificationId={specificationId} />;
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
