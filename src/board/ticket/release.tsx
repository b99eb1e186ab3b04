import type { ReactNode } from "react";
import { callTool } from "../api/request.js";
import { useMay } from "../api/session.js";
import type { LiveSession } from "../api/types.js";
import { ActionDialog, DialogButton } from "../ui/dialog.js";
import { TextArea } from "../ui/fields.js";
import type { Typed } from "../ui/form.js";

type Claim = Pick<LiveSession, "id" | "ticketId" | "ticketNumber" | "agent">;

export function ReleaseButton({ session: { id, ticketId, ticketNumber, agent } }: { session: Claim }): ReactNode {
  if (!useMay("admin")) return null;
  // Naming the session keeps a later holder's claim safe.
  const release = (typed: Typed): Promise<unknown> =>
    callTool("action_work_session", { ticketId, sessionId: id, release: true, notes: typed("notes") });
  const dialog = (
    <ActionDialog title={`Release the claim on #${ticketNumber}?`} submit="Release" danger run={release}>
      <p>
        <strong>{agent}</strong> loses the ticket, and any agent may claim it. What was recorded stays.
      </p>
      <TextArea name="notes" label="Note" hint="Optional. The next agent reads this." rows={2} />
    </ActionDialog>
  );
  return (
    <DialogButton look="quiet" dialog={dialog}>
      Release
    </DialogButton>
  );
}
