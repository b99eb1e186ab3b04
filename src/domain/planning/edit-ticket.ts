import { and, eq } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import type { Complexity, Priority } from "../../base/vocabulary.js";
import { tickets } from "../../db/schema/index.js";
import type { Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";
import { storeChainMinutes } from "../graph/critical-path.js";
import { getEpic } from "../specifications/epic.js";
import type { Specification } from "../specifications/specification.js";
import { RUNNING } from "../specifications/states.js";
import { recountTickets } from "../tickets/counts.js";
import { reindexTicket } from "../tickets/index-tickets.js";
import { withinListLimit } from "../tickets/list-limit.js";
import { changedPathsOf, unique } from "../tickets/parts.js";
import {
  findTicket,
  isEditable,
  labelOf,
  presentTicket,
  type Ticket,
  type TicketBrief,
  type TicketRow,
} from "../tickets/ticket.js";
import { supersedeLapsedSessions } from "../work/session.js";
import { requireChanges } from "./edits.js";

export type TicketChanges = Partial<Pick<TicketRow, keyof TicketRow & keyof typeof tickets.$inferSelect>>;

export function requireEditable(ticket: TicketBrief): void {
  if (isEditable(ticket)) return;
  const wayOn =
    ticket.status === "active"
      ? "Its holder or an admin can give it back with action_work_session({ticketId, release: true})."
      : "Add a new ticket with create_ticket instead.";
  throw new Refusal("invalid_state", `#${ticket.ticketNumber} is ${ticket.status}, so its plan is fixed. ${wayOn}`, {
    ticketId: ticket.id,
    status: ticket.status,
  });
}

/** Stores an edit with all that follows from it, but for its event. */
export async function saveTicket(tx: Writer, ticket: TicketRow, changes: TicketChanges): Promise<void> {
  requireEditable(ticket);
  const edited = { ...ticket, ...changes };
  await tx.db
    .update(tickets)
    .set({ ...changes, changedPaths: changedPathsOf(edited) })
    .where(and(eq(tickets.projectId, tx.projectId), eq(tickets.id, ticket.id)));
  await reindexTicket(tx, edited);
  await supersedeLapsedSessions(tx, { ticketIds: [ticket.id] });
}

export async function editTicket(
  tx: Writer,
  specification: Specification,
  ticketId: string,
  change: (ticket: TicketRow) => TicketChanges,
): Promise<Ticket> {
  const ticket = await findTicket(tx, ticketId, specification.id);
  requireEditable(ticket);
  const changes = change(ticket);
  await saveTicket(tx, ticket, changes);
  if (changes.epicId !== undefined) await recountTickets(tx, specification.id, [ticket.epicId, changes.epicId]);
  const edited = await findTicket(tx, ticket.id);
  await recordEvent(tx, "ticket.updated", edited, `Edited ${labelOf(edited)}`);
  return presentTicket(edited);
}

export interface GeneralEdit {
  ticketId: string;
  title?: string;
  description?: string;
  complexity?: Complexity;
  priority?: Priority;
  estimatedMinutes?: number;
  epicId?: string;
  addTags?: string[];
  removeTags?: string[];
  clear?: ("estimatedMinutes" | "tags")[];
}

export async function editGeneral(
  tx: Writer,
  specification: Specification,
  { ticketId, ...edit }: GeneralEdit,
): Promise<Ticket> {
  const { addTags = [], removeTags = [], clear = [], ...fields } = edit;
  if (fields.epicId !== undefined) await getEpic(tx, fields.epicId, specification.id);
  const ticket = await editTicket(tx, specification, ticketId, ({ tags }) => {
    requireChanges(edit);
    const kept = clear.includes("tags") ? [] : tags.filter((tag) => !removeTags.includes(tag));
    return {
      ...(clear.includes("estimatedMinutes") && { estimatedMinutes: null }),
      ...fields,
      tags: withinListLimit(unique([...kept, ...addTags]), "tags"),
    };
  });
  const changesWeight = fields.complexity ?? fields.estimatedMinutes ?? clear.includes("estimatedMinutes");
  if (changesWeight && RUNNING.includes(specification.status)) await storeChainMinutes(tx, specification.id);
  return ticket;
}
