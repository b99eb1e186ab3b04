import { type ReactNode, useState } from "react";
import { FieldError } from "../api/explain.js";
import { callTool } from "../api/request.js";
import type { Dossier } from "../api/types.js";
import { ticketsNamedIn } from "../ticket/typed-lists.js";
import { ActionDialog } from "../ui/dialog.js";
import { TextArea, TextField } from "../ui/fields.js";
import type { Typed } from "../ui/form.js";
import { TicketName } from "../ui/marks.js";
import type { Reviewed } from "./review-evidence.js";

/** Its note stays through an untick, in case of a changed mind. */
function Candidate({ ticket }: { ticket: Reviewed }): ReactNode {
  const { id, ticketNumber, status } = ticket;
  const [isChosen, setChosen] = useState(false);
  return (
    <li className="stack tight">
      <label className="row">
        <input type="checkbox" name="ticket" value={id} onChange={(event) => setChosen(event.target.checked)} />
        <span className="grow">
          <TicketName ticket={ticket} /> {status === "cancelled" && <small>cancelled</small>}
        </span>
      </label>
      <div hidden={!isChosen}>
        <TextArea name={id} label={`What must change in #${ticketNumber}`} rows={2} />
      </div>
    </li>
  );
}

/** `dossier` has the tickets on the screen, which may not be all. */
export function RequestChangesDialog({ dossier: { specification, tickets, total } }: { dossier: Dossier }): ReactNode {
  async function send(typed: Typed, form: FormData): Promise<unknown> {
    const chosen = form.getAll("ticket").map(String);
    const notes = typed("notes");
    const ticketIds = [...chosen.filter((id) => !typed(id)), ...ticketsNamedIn(typed("others"))];
    const own = chosen.filter(typed).map((ticketId) => ({ ticketId, notes: typed(ticketId) }));
    const [unexplained] = ticketIds;
    if (!unexplained && own.length === 0) throw new Error("Choose at least one ticket to send back.");
    if (unexplained && !notes)
      throw new FieldError(chosen.includes(unexplained) ? unexplained : "notes", "Say what must change.");

    return callTool("review_specification", {
      action: "request_changes",
      specificationId: specification.id,
      ticketIds,
      tickets: own,
      notes,
    });
  }
  return (
    <ActionDialog title="Ask for changes" submit="Send back" run={send}>
      <ul className="rows" aria-label="Tickets to send back">
        {tickets.map((ticket) => (
          <Candidate key={ticket.id} ticket={ticket} />
        ))}
      </ul>
      {total > tickets.length && <TextField name="others" label="Other tickets" placeholder="#12, #14" />}
      <TextArea
        name="notes"
        label="For all of them"
        hint="The next agent on each ticket reads this, and its own note."
        rows={2}
      />
    </ActionDialog>
  );
}
