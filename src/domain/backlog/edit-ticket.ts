import { forItem } from "../../base/errors.js";
import type { Writer } from "../core/tenant.js";
import { addEdges, dropDependencies, edgesBetween } from "../lifecycle/dependencies.js";
import { requireAwaitable } from "../planning/dependencies.js";
import { changeCriteria } from "../planning/edit-lists.js";
import type { GeneralEdit } from "../planning/edit-ticket.js";
import { applyGeneralEdit, finishEdit, namedIn } from "../planning/edit-ticket.js";
import { requireChanges } from "../planning/edits.js";
import { keepPlanSound } from "../planning/gate/keep-sound.js";
import type { CriterionInput } from "../tickets/input.js";
import { resolveTickets } from "../tickets/resolve-tickets.js";
import { post } from "../tickets/thread.js";
import type { PlacedTicket, Ticket } from "../tickets/ticket.js";
import type { TicketCall } from "./open-for-change.js";
import { openForChange } from "./open-for-change.js";

export interface TicketEdit extends TicketCall, GeneralEdit {
  addCriteria?: CriterionInput[];
  /** By id. */
  removeCriteria?: string[];
  addDependsOn?: string[];
  removeDependsOn?: string[];
}

export async function editTicket(tx: Writer, request: TicketEdit): Promise<{ ticket: Ticket }> {
  const { ticketId, sessionId, agent, ...edit } = request;
  const { addCriteria, removeCriteria, addDependsOn = [], removeDependsOn = [], ...general } = edit;
  const { ticket, specification, session, author } = await openForChange(tx, request, "edit");
  requireChanges(edit);
  const criteria =
    (addCriteria ?? removeCriteria) && changeCriteria(ticket, { add: addCriteria, remove: removeCriteria });
  await applyGeneralEdit(tx, specification, ticket, general, criteria);

  const resolve = await resolveTickets(tx, [...addDependsOn, ...removeDependsOn]);
  const idsOf = (field: string, references: string[], check = (upstream: PlacedTicket) => upstream): string[] =>
    references.map((reference) => forItem(field, () => check(resolve(reference)).id));
  const removed = await dropDependencies(tx, edgesBetween([ticket], idsOf("removeDependsOn", removeDependsOn)));
  await addEdges(tx, edgesBetween([ticket], idsOf("addDependsOn", addDependsOn, requireAwaitable)));
  if (removed.length > 0) await keepPlanSound(tx, specification, "order");

  const fields = namedIn(edit);
  if (ticket.claim && !session) {
    const text = `Edited this ticket while it was held (${fields.join(", ")}). Read it again with get.`;
    await post(tx, { ...author, ticketId: ticket.id, kind: "notice", text });
  }
  return { ticket: await finishEdit(tx, ticket.id, fields) };
}
