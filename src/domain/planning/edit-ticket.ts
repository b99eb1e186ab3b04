import { unique } from "../../base/lists.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import type { TicketChanges } from "../lifecycle/edit-ticket.js";
import { moveTicket, saveEdit } from "../lifecycle/edit-ticket.js";
import { requireTransition } from "../lifecycle/transitions.js";
import { getEpic } from "../specifications/epic.js";
import type { Specification } from "../specifications/specification.js";
import { getSpecification } from "../specifications/specification.js";
import { requireEditable } from "../specifications/states.js";
import type { TicketInput } from "../tickets/input.js";
import { withinListLimit } from "../tickets/list-limit.js";
import type { Ticket, TicketRow } from "../tickets/ticket.js";
import { findTicket, labelOf, numberOf, presentTicket } from "../tickets/ticket.js";
import { requireChanges } from "./edits.js";
import { keepPlanSound } from "./gate/keep-sound.js";

/** Ends an edit: the plan must still be sound, and the log gets its event. */
export async function finishEdit(tx: Writer, ticketId: string, fields: string[]): Promise<Ticket> {
  const edited = await findTicket(tx, ticketId);
  await keepPlanSound(tx, await getSpecification(tx, edited.specificationId), { edited: [ticketId] });
  recordEvent(tx, "ticket.updated", edited, `Edited ${labelOf(edited)}`, { ...numberOf(edited), fields });
  return presentTicket(edited);
}

async function findUnclaimed(tx: Writer, specification: Specification, ticketId: string): Promise<TicketRow> {
  const ticket = await findTicket(tx, ticketId, specification.id);
  requireTransition("replan", ticket);
  return ticket;
}

/** A planning operation's edit, of a ticket that nobody holds. */
export async function replanTicket(
  tx: Writer,
  specification: Specification,
  ticketId: string,
  change: (ticket: TicketRow) => TicketChanges,
): Promise<Ticket> {
  const ticket = await findUnclaimed(tx, specification, ticketId);
  const changes = change(ticket);
  await saveEdit(tx, ticket, changes);
  return finishEdit(
    tx,
    ticket.id,
    Object.keys(changes).filter((name) => name !== "criteriaIssued"),
  );
}

export interface GeneralEdit
  extends Partial<Pick<TicketInput, "title" | "description" | "complexity" | "priority" | "estimatedMinutes">>,
    Pick<TicketInput, "notBefore" | "assignee" | "repository"> {
  epicId?: string;
  addTags?: string[];
  removeTags?: string[];
  clear?: ("description" | "estimatedMinutes" | "tags" | "notBefore" | "assignee" | "repository")[];
}

export function namedIn(edit: object): string[] {
  return Object.entries(edit).flatMap(([name, value]) => (value === undefined ? [] : name));
}

/** Edits a ticket's own fields along with `more`, and moves it where `epicId` says. */
export async function applyGeneralEdit(
  tx: Writer,
  specification: Specification,
  ticket: TicketRow,
  { addTags = [], removeTags = [], clear = [], epicId, ...fields }: GeneralEdit,
  more: TicketChanges = {},
): Promise<void> {
  const removed = new Set(removeTags.map((tag) => tag.toLowerCase()));
  const kept = clear.includes("tags") ? [] : ticket.tags.filter((tag) => !removed.has(tag.toLowerCase()));
  const changes: TicketChanges = {
    ...Object.fromEntries(clear.map((name) => [name, null])),
    ...(clear.includes("repository") && { repository: specification.repository ?? null, hasOwnRepository: false }),
    ...fields,
    ...(fields.repository !== undefined && { hasOwnRepository: true }),
    tags: withinListLimit(unique([...kept, ...addTags]), "tags"),
    ...more,
  };
  await saveEdit(tx, ticket, changes);
  if (epicId === undefined || epicId === ticket.epicId) return;
  const epic = await getEpic(tx, epicId);
  requireEditable(await getSpecification(tx, epic.specificationId));
  await moveTicket(tx, { ...ticket, ...changes }, epic);
}

export async function editGeneral(
  tx: Writer,
  specification: Specification,
  { ticketId, ...edit }: GeneralEdit & { ticketId: string },
): Promise<Ticket> {
  const ticket = await findUnclaimed(tx, specification, ticketId);
  requireChanges(edit);
  await applyGeneralEdit(tx, specification, ticket, edit);
  return finishEdit(tx, ticket.id, namedIn(edit));
}
