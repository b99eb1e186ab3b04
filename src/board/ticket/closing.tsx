// Closing a ticket by hand, and taking it up again.
import type { ReactNode } from "react";
import { useMay } from "../api/session.js";
import { ActionDialog, DialogButton } from "../ui/dialog.js";
import { TextArea, TextField } from "../ui/fields.js";
import { changeTicket, type NamedTicket } from "./calls.js";

export function CancelButton({ ticket, holder }: { ticket: NamedTicket; holder?: string }): ReactNode {
  if (!useMay("write")) return null;
  const dialog = (
    <ActionDialog
      title={`Cancel #${ticket.ticketNumber}?`}
      submit="Cancel ticket"
      danger
      run={(typed) => changeTicket(ticket.id, "cancel", { reason: typed("reason") })}
    >
      <p>
        {holder && `${holder} loses its claim. `}Tickets that wait for it go on without its work. It stays on record,
        and can be reopened.
      </p>
      <TextArea name="reason" label="Reason" rows={2} required />
    </ActionDialog>
  );
  return (
    <DialogButton look="quiet" dialog={dialog}>
      Cancel ticket…
    </DialogButton>
  );
}

export function ReopenButton({ ticket }: { ticket: NamedTicket }): ReactNode {
  if (!useMay("write")) return null;
  const dialog = (
    <ActionDialog
      title={`Reopen #${ticket.ticketNumber}?`}
      submit="Reopen"
      run={(typed) => changeTicket(ticket.id, "reopen", { reason: typed("reason") })}
    >
      <p>It goes back to work without its evidence, and tickets that have not started wait for it again.</p>
      <TextArea name="reason" label="Reason" hint="The next agent reads this." rows={2} required />
    </ActionDialog>
  );
  return <DialogButton dialog={dialog}>Reopen…</DialogButton>;
}

export function MergedButton({ ticket }: { ticket: NamedTicket }): ReactNode {
  if (!useMay("ci")) return null;
  const dialog = (
    <ActionDialog
      title={`Mark #${ticket.ticketNumber} as merged?`}
      submit="Mark as merged"
      run={(typed) => changeTicket(ticket.id, "merged", { commit: typed("commit") })}
    >
      <p>For a merge that no forge or pipeline has reported. The ticket is done, and its dependents can start.</p>
      <TextField name="commit" label="Commit" hint="The one in the default branch that has its work." required />
    </ActionDialog>
  );
  return <DialogButton dialog={dialog}>Mark as merged…</DialogButton>;
}
