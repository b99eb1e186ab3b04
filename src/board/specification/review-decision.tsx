import type { ReactNode } from "react";
import { callTool } from "../api/request.js";
import { useMay, useMayApproveReviews } from "../api/session.js";
import type { Dossier, SpecificationStatus } from "../api/types.js";
import { useAction } from "../api/use-tool.js";
import { DialogButton } from "../ui/dialog.js";
import { Failure } from "../ui/loaded.js";
import { ApproveReviewDialog } from "./approve-review.js";
import { isInReview } from "./plan-state.js";
import { RequestChangesDialog } from "./request-changes.js";

const WAITS = "Every ticket is done or cancelled. Read the evidence, then decide.";

const STANDING: Partial<Record<SpecificationStatus, string>> = {
  ready_for_review: WAITS,
  in_review: WAITS,
  reviewed: "The review is approved. Completing it closes the specification.",
  completed: "This specification is complete.",
  archived: "This specification is archived.",
};

export function ReviewDecision({ dossier }: { dossier: Dossier }): ReactNode {
  const { id, status } = dossier.specification;
  const mayWrite = useMay("write");
  const mayApprove = useMayApproveReviews();
  const complete = useAction(() => callTool("review_specification", { action: "complete", specificationId: id }));
  const isWaiting = isInReview(dossier.specification);
  return (
    <>
      <div className={isWaiting ? "notice accent" : "notice neutral"}>
        <p>{STANDING[status] ?? "The review opens when every ticket is done. This is the evidence so far."}</p>
        <div className="row">
          {mayWrite && (isWaiting || status === "reviewed") && (
            <DialogButton dialog={<RequestChangesDialog dossier={dossier} />}>Ask for changes</DialogButton>
          )}
          {mayApprove && isWaiting && (
            <DialogButton look="primary" dialog={<ApproveReviewDialog opened={dossier} />}>
              Approve
            </DialogButton>
          )}
          {mayWrite && status === "reviewed" && (
            <button
              type="button"
              className="button primary"
              aria-busy={complete.isPending}
              onClick={() => complete.isPending || complete.mutate()}
            >
              Complete
            </button>
          )}
        </div>
      </div>
      <Failure error={complete.error} />
    </>
  );
}
