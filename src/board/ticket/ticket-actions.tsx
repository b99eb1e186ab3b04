// The ways in which a person gets a ticket moving again. Each shows only to a role that may use it.
import type { ReactNode } from "react";
import type { HeldTicket } from "../api/queries.js";
import { callTool } from "../api/request.js";
import { useMay } from "../api/session.js";
import type { LiveSession, WaitingProposal } from "../api/types.js";
import { ContractReports } from "../changes/contract-reports.js";
import { ActionDialog, DialogButton, type Typed } from "../ui/dialog.js";
import { TextArea } from "../ui/fields.js";
import { Prose } from "../ui/prose.js";

export function ApproveButton({ proposal: { ticket, digest, reports } }: { proposal: WaitingProposal }): ReactNode {
  if (!useMay("admin")) return null;
  const approve = (typed: Typed): Promise<unknown> =>
    callTool("workspace", { operation: "approve", ticketId: ticket.id, digest, reason: typed("reason") });
  const dialog = (
    <ActionDialog title={`Approve the breaking changes of #${ticket.ticketNumber}?`} submit="Approve" run={approve}>
      <TextArea
        name="reason"
        label="Why this is safe"
        hint="It covers these changes and no later ones."
        rows={2}
        required
      />
      <ContractReports ticketNumber={ticket.ticketNumber} reports={reports.filter((report) => report.needsApproval)} />
    </ActionDialog>
  );
  return <DialogButton dialog={dialog}>Approve…</DialogButton>;
}

export function DeclineButton({ proposal: { ticket } }: { proposal: WaitingProposal }): ReactNode {
  if (!useMay("admin")) return null;
  const decline = (typed: Typed): Promise<unknown> =>
    callTool("workspace", { operation: "decline", ticketId: ticket.id, reason: typed("reason") });
  const dialog = (
    <ActionDialog
      title={`Decline the breaking changes of #${ticket.ticketNumber}?`}
      submit="Decline"
      danger
      run={decline}
    >
      <TextArea name="reason" label="What to do instead" hint="The agent reads this." rows={2} required />
    </ActionDialog>
  );
  return (
    <DialogButton look="quiet" dialog={dialog}>
      Decline…
    </DialogButton>
  );
}

export function ClearBlockButton({ ticket }: { ticket: HeldTicket }): ReactNode {
  if (!useMay("write")) return null;
  const clear = (typed: Typed): Promise<unknown> =>
    callTool("action_work_session", { ticketId: ticket.id, clearBlock: true, notes: typed("notes") });
  const dialog = (
    <ActionDialog title={`Clear the block on #${ticket.ticketNumber}?`} submit="Clear block" run={clear}>
      <TextArea name="notes" label="Note" hint="Optional. It goes to the activity log." rows={2} />
      <div className="notice danger">
        <Prose text={ticket.blockReason} />
      </div>
    </ActionDialog>
  );
  return <DialogButton dialog={dialog}>Clear block</DialogButton>;
}

export function ReleaseButton({ session: { id, ticketId, ticketNumber, agent } }: { session: LiveSession }): ReactNode {
  if (!useMay("admin")) return null;
  const release = (typed: Typed): Promise<unknown> =>
    callTool("action_work_session", { ticketId, sessionId: id, release: true, notes: typed("notes") });
  const dialog = (
    <ActionDialog title={`Release the claim on #${ticketNumber}?`} submit="Release" danger run={release}>
      <p>
        <strong>{agent}</strong> loses the ticket, and any agent may claim it. What was recorded stays.
      </p>
      <TextArea name="notes" label="Note" hint="Optional." rows={2} />
    </ActionDialog>
  );
  return (
    <DialogButton look="quiet" dialog={dialog}>
      Release
    </DialogButton>
  );
}
