import type { ReactNode } from "react";
import { callTool } from "../api/request.js";
import { useMay, useSession } from "../api/session.js";
import type { Specification, SpecificationStatus, TicketBrief } from "../api/types.js";
import { useAction } from "../api/use-tool.js";
import { ticketsNamedIn } from "../ticket/typed-lists.js";
import { ActionDialog, DialogButton, type Typed } from "../ui/dialog.js";
import { TextArea, TextField } from "../ui/fields.js";
import { Failure } from "../ui/loaded.js";

const WAITS = "Every ticket is done. Read the evidence, then decide.";

const STANDING: Partial<Record<SpecificationStatus, string>> = {
  ready_for_review: WAITS,
  in_review: WAITS,
  reviewed: "The review is approved. Completing it closes the specification.",
  completed: "This specification is complete.",
  archived: "This specification is archived.",
};

function decide(specificationId: string, action: string, more?: object): Promise<unknown> {
  return callTool("review_specification", { specificationId, action, ...more });
}

function Approve({ id }: { id: string }): ReactNode {
  async function approve(typed: Typed): Promise<void> {
    // Only a review that was started can be approved, and starting one twice is harmless.
    await decide(id, "start", { limit: 1 });
    await decide(id, "approve", { notes: typed("notes") });
  }
  return (
    <ActionDialog title="Approve this review?" submit="Approve" run={approve}>
      <TextArea name="notes" label="Notes" hint="Optional. They go to the activity log." />
    </ActionDialog>
  );
}

interface Reviewed {
  specification: Specification;
  /** Those on the screen, which may not be all. */
  tickets: TicketBrief[];
}

function RequestChanges({ specification: { id, ticketCount }, tickets }: Reviewed): ReactNode {
  async function send(typed: Typed, form: FormData): Promise<void> {
    const ticketIds = [...form.getAll("ticket"), ...ticketsNamedIn(typed("others"))];
    if (ticketIds.length === 0) throw new Error("Choose at least one ticket to send back.");
    await decide(id, "request_changes", { ticketIds, notes: typed("notes") });
  }
  return (
    <ActionDialog title="Ask for changes" submit="Send back" run={send}>
      <TextArea name="notes" label="What must change" hint="The next agent on each ticket reads this." required />
      <ul className="rows" aria-label="Tickets to send back">
        {tickets.map((ticket) => (
          <li key={ticket.id}>
            <label className="row">
              <input type="checkbox" name="ticket" value={ticket.id} />
              <span className="truncate">
                <span className="number">#{ticket.ticketNumber}</span> {ticket.title}
              </span>
            </label>
          </li>
        ))}
      </ul>
      {ticketCount > tickets.length && <TextField name="others" label="Other tickets" placeholder="#12, #14" />}
    </ActionDialog>
  );
}

export function ReviewDecision(props: Reviewed): ReactNode {
  const { id, status } = props.specification;
  const [mayWrite, mayApprove] = [useMay("write"), useMay(useSession().project.settings.reviewApprover)];
  const complete = useAction(() => decide(id, "complete"));
  const isWaiting = STANDING[status] === WAITS;
  return (
    <>
      <div className={isWaiting ? "notice accent" : "notice neutral"}>
        <p>{STANDING[status] ?? "The review opens when every ticket is done. This is the evidence so far."}</p>
        <div className="row">
          {mayWrite && (isWaiting || status === "reviewed") && (
            <DialogButton dialog={<RequestChanges {...props} />}>Ask for changes</DialogButton>
          )}
          {mayApprove && isWaiting && (
            <DialogButton look="primary" dialog={<Approve id={id} />}>
              Approve
            </DialogButton>
          )}
          {mayWrite && status === "reviewed" && (
            <button
              type="button"
              className="button primary"
              aria-busy={complete.isPending}
              onClick={() => complete.mutate()}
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
