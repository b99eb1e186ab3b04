import { type ReactNode, useState } from "react";
import { useSpecifications } from "../api/queries.js";
import type { Ticket } from "../api/types.js";
import { useIsGated } from "../specification/plan-state.js";
import { ActionDialog } from "../ui/dialog.js";
import type { Typed } from "../ui/form.js";
import { editTicket } from "./calls.js";
import { chosenEpic, PlaceFields } from "./place-fields.js";

export function MoveDialog({ ticket }: { ticket: Ticket }): ReactNode {
  const all = useSpecifications().data ?? [];
  const [chosenId, choose] = useState(ticket.specificationId);
  const chosen = all.find(({ id }) => id === chosenId);
  const isGated = useIsGated(chosen);
  const move = async (typed: Typed): Promise<unknown> =>
    editTicket(ticket, { epicId: await chosenEpic(chosen, typed) });
  return (
    <ActionDialog title={`Move #${ticket.ticketNumber}`} submit="Move" run={move}>
      <PlaceFields among={all} chosen={chosen} onChoose={choose} epicId={ticket.epicId} />
      {isGated && chosenId !== ticket.specificationId && (
        <p className="muted">That plan is running, so the ticket needs a description, criteria and steps.</p>
      )}
    </ActionDialog>
  );
}
