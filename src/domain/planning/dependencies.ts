import { forItem, Refusal } from "../../base/errors.js";
import { unique } from "../../base/lists.js";
import { recordEvent } from "../core/record-event.js";
import { requireInside } from "../core/rows.js";
import type { Writer } from "../core/tenant.js";
import type { Edge } from "../graph/graph.js";
import { addEdges, dropDependencies, requireRoomForEdges } from "../lifecycle/dependencies.js";
import { requireTransition } from "../lifecycle/transitions.js";
import type { Specification } from "../specifications/specification.js";
import { resolveTickets } from "../tickets/resolve-tickets.js";
import type { PlacedTicket } from "../tickets/ticket.js";
import type { Confirmation } from "./edits.js";
import { keepPlanSound } from "./gate/keep-sound.js";

export interface DependencyList {
  dependencies: { ticketId: string; dependsOn: string[] }[];
}

/** A new dependency on a cancelled ticket would wait for nothing, without a word. */
export function requireAwaitable(ticket: PlacedTicket): PlacedTicket {
  if (ticket.status !== "cancelled") return ticket;
  throw new Refusal(
    "invalid_state",
    `#${ticket.ticketNumber} is cancelled, so nothing can wait for it. If it was split, name its parts: ` +
      `list({type: "comments", ticketId: "${ticket.id}"}) says which.`,
    { ticketId: ticket.id, status: ticket.status },
  );
}

/** The tickets that wait are the specification's own. What they wait for may be anywhere in the project. */
async function edgesOf(
  tx: Writer,
  specificationId: string,
  { dependencies: items }: DependencyList,
  check: (upstream: PlacedTicket) => PlacedTicket = (upstream) => upstream,
): Promise<Edge[]> {
  requireRoomForEdges(items.reduce((sum, item) => sum + item.dependsOn.length, 0));
  const resolve = await resolveTickets(
    tx,
    unique(items.flatMap(({ ticketId, dependsOn }) => [ticketId, ...dependsOn])),
  );
  return items.flatMap((item, index) =>
    forItem(`dependencies[${index}]`, () => {
      const ticket = resolve(item.ticketId);
      requireInside(specificationId, ticket, "ticket");
      requireTransition("replan", ticket);
      return item.dependsOn.map((upstream) => ({ ticketId: ticket.id, dependsOnId: check(resolve(upstream)).id }));
    }),
  );
}

const countOf = (count: number): string => `${count} ${count === 1 ? "dependency" : "dependencies"}`;

export async function createDependencies(
  tx: Writer,
  { id }: Specification,
  list: DependencyList,
): Promise<Confirmation> {
  const edges = await edgesOf(tx, id, list, requireAwaitable);
  await addEdges(tx, edges);
  const message = `Added ${countOf(edges.length)}`;
  recordEvent(tx, "dependencies.created", { id }, message, { count: edges.length });
  return { id, message };
}

export async function deleteDependencies(
  tx: Writer,
  specification: Specification,
  list: DependencyList,
): Promise<Confirmation> {
  const { id } = specification;
  const { length: count } = await dropDependencies(tx, await edgesOf(tx, id, list));
  const message = `Removed ${countOf(count)}`;
  if (count === 0) return { id, message };
  await keepPlanSound(tx, specification, "order");
  recordEvent(tx, "dependencies.deleted", { id }, message, { count });
  return { id, message };
}
