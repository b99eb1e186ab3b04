import { forItem } from "../../base/errors.js";
import type { Writer } from "../core/tenant.js";
import { addEdges, dropDependencies, edgesBetween } from "../lifecycle/dependencies.js";
import { requireAwaitable } from "../planning/dependencies.js";
import { changeCriteria, changeTests } from "../planning/edit-lists.js";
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
  addTests?: string[];
  removeTests?: string[];
  addDependsOn?: string[];
  removeDependsOn?: string[];
  /** It goes into the thread. */
  reason?: string;
}

export async function editTicket(tx: Writer, request: TicketEdit): Promise<{ ticket: Ticket }> {
  const { ticketId, sessionId, agent, reason, ...edit } = request;
  const {
    addCriteria,
    removeCriteria,
    addTests,
    removeTests,
    addDependsOn = [],
    removeDependsOn = [],
    ...general
  } = edit;
  const { ticket, specification, session, author } = await openForChange(tx, request, "edit");
  requireChanges(edit);
  const criteria =
    (addCriteria ?? removeCriteria) && changeCriteria(ticket, { add: addCriteria, remove: removeCriteria });
  const tests = (addTests ?? removeTests) && changeTests(ticket, { add: addTests, remove: removeTests });
  await applyGeneralEdit(tx, specification, ticket, general, { ...criteria, ...tests });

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
  if (reason !== undefined) await post(tx, { ...author, ticketId: ticket.id, kind: "comment", text: reason });
  return { ticket: await finishEdit(tx, ticket.id, fields) };
}
