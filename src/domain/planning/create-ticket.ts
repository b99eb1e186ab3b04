import { present } from "../../base/errors.js";
import type { Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";
import { storeChainMinutes } from "../graph/critical-path.js";
import { getEpic } from "../specifications/epic.js";
import type { Specification } from "../specifications/specification.js";
import { RUNNING } from "../specifications/states.js";
import type { TicketInput } from "../tickets/input.js";
import { findTicket, labelOf, presentTicket, type Ticket } from "../tickets/ticket.js";
import { admitTicket } from "./gate/admit-ticket.js";
import { insertTickets } from "./insert-tickets.js";

export async function createTicket(
  tx: Writer,
  specification: Specification,
  input: TicketInput & { epicId: string },
  place = "operation",
): Promise<Ticket> {
  await getEpic(tx, input.epicId, specification.id);
  const [id] = await insertTickets(tx, specification, [{ ...input, place }]);
  const ticket = await findTicket(tx, present(id));
  if (RUNNING.includes(specification.status)) {
    if (tx.settings.planningGate) await admitTicket(tx, specification, ticket);
    await storeChainMinutes(tx, specification.id);
  }
  await recordEvent(tx, "ticket.created", ticket, `Created ${labelOf(ticket)}`);
  return presentTicket(ticket);
}
