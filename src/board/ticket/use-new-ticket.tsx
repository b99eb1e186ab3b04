import { useRoute } from "wouter";
import { useMay } from "../api/session.js";
import { useOpenDialog } from "../ui/dialog.js";
import { NewTicketDialog } from "./new-ticket.js";

/** Opens the dialog, in the specification and epic on the screen if there is one. Undefined for a role that cannot write. */
export function useNewTicket(): (() => void) | undefined {
  const open = useOpenDialog();
  const [, params] = useRoute("/specifications/:id/:tab?");
  function openDialog(): void {
    const epicId = new URLSearchParams(location.search).get("epic") ?? undefined;
    open(<NewTicketDialog specificationId={params?.id} epicId={epicId} />);
  }
  return useMay("write") ? openDialog : undefined;
}
