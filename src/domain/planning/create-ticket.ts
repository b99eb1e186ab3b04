import { present } from "../../base/errors.js";
import type { Writer } from "../core/tenant.js";
import { getEpic } from "../specifications/epic.js";
import type { Specification } from "../specifications/specification.js";
import type { Ticket } from "../tickets/ticket.js";
import { getTicket } from "../tickets/ticket.js";
import type { Draft } from "./insert-tickets.js";
import { createTickets } from "./insert-tickets.js";

export async function createTicket(tx: Writer, specification: Specification, input: Draft): Promise<Ticket> {
  await getEpic(tx, input.epicId, specification.id);
  const [created] = await createTickets(tx, specification, [{ ...input, place: "operation" }]);
  return getTicket(tx, present(created).id);
}
