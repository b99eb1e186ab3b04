// Cutting a plan into calls. A ticket never comes in an earlier call than one that it waits for, so each call leaves a
// sound plan behind, and nothing is claimable too early.
import { present } from "../../base/errors.js";
import { LIMITS, MIB } from "../../base/limits.js";
import { byWeight } from "../../base/lists.js";
import { bytesOf, type Plan, type PlannedTicket } from "./plan.js";

const PART_BYTES = 4 * MIB;

export type PlannedEpic = Plan["epics"][number];

export interface Part {
  /** To make, in the plan's order. */
  epics: PlannedEpic[];
  /** In the plan's order. */
  tickets: PlannedTicket[];
}

/** In the given order, but with what a ticket waits for drawn forward. */
function dependenciesFirst(tickets: PlannedTicket[]): PlannedTicket[] {
  const byKey = new Map(tickets.map((ticket) => [ticket.key, ticket]));
  const seen = new Set<PlannedTicket>();
  const order = new Set<PlannedTicket>();
  const stack = tickets.toReversed();
  for (let ticket = stack.at(-1); ticket; ticket = stack.at(-1)) {
    if (seen.has(ticket)) {
      order.add(present(stack.pop()));
      continue;
    }
    seen.add(ticket);
    for (const upstream of (ticket.dependsOn ?? []).flatMap((key) => byKey.get(key) ?? [])) {
      if (!seen.has(upstream)) stack.push(upstream);
    }
  }
  return [...order];
}

function listItemsIn(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  return Object.values(value).reduce((sum, inner) => sum + listItemsIn(inner), Array.isArray(value) ? value.length : 0);
}

/** How much of a call an entry takes, where a whole call is `ticketsPerImport`. */
function weightOf(entry: object): number {
  const share = Math.max(bytesOf(entry) / PART_BYTES, (listItemsIn(entry) + 2) / LIMITS.callItems);
  return Math.max(1, share * LIMITS.ticketsPerImport);
}

export function inParts(epics: PlannedEpic[], tickets: PlannedTicket[]): Part[] {
  const entries = [
    ...epics.map((epic) => ({ epic, ticket: undefined, weight: weightOf({ ...epic, tickets: [] }) })),
    ...dependenciesFirst(tickets).map((ticket) => ({ epic: undefined, ticket, weight: weightOf(ticket) })),
  ];
  const places = new Map(tickets.map((ticket, index) => [ticket, index]));
  return byWeight(entries, LIMITS.ticketsPerImport, ({ weight }) => weight).map((run) => ({
    epics: run.flatMap(({ epic }) => epic ?? []),
    tickets: run.flatMap(({ ticket }) => ticket ?? []).sort((a, b) => present(places.get(a)) - present(places.get(b))),
  }));
}
