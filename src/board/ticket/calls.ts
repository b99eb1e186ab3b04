import { callTool } from "../api/request.js";
import type { Ticket } from "../api/types.js";

export type NamedTicket = Pick<Ticket, "id" | "ticketNumber">;

export function readTicket(id: string): Promise<Ticket> {
  return callTool("get", { type: "ticket", id });
}

export function changeTicket(ticketId: string, operation: string, args: object): Promise<unknown> {
  return callTool("ticket", { operation, ticketId, ...args });
}

export function editTicket({ id }: NamedTicket, changes: object): Promise<unknown> {
  return changeTicket(id, "edit", changes);
}

/** One operation of `action_planning_session`. */
export function changePlan<Result>(specificationId: string, type: string, args: object): Promise<Result> {
  return callTool("action_planning_session", { specificationId, operation: { type, ...args } });
}

/** The edit that gives a field this value, or empties it. */
export function setOrClear(name: string, value: unknown): object {
  return value === undefined ? { clear: [name] } : { [name]: value };
}
