// A ticket's life. Only this folder writes tickets, their dependencies and their sessions, and each of its functions
// also keeps the copied facts: the counts on epics and specifications, `unfinished_dependencies`, `plan_is_running`,
// `chain_minutes`, `changed_paths`, and the indexes of paths and words.

import { Refusal } from "../../base/errors.js";
import type { TicketStatus } from "../../base/vocabulary.js";
import { CLOSED } from "../../base/vocabulary.js";
import type { TicketBrief } from "../tickets/ticket.js";

const UNCLAIMED = ["pending", "ready"] as const;
const OPEN = [...UNCLAIMED, "active"] as const;

/**
 * The statuses from which each change is allowed. A holder's own changes (`claims.ts`, `blocks.ts`, finishing and
 * submitting) need a session instead, and a merge (`merging.ts`) is a fact in any status.
 */
const TRANSITIONS = {
  /** `claims.ts` */
  claim: { from: ["ready"], past: "claimed" },
  /** `edit-ticket.ts` and `dependencies.ts` */
  replan: { from: UNCLAIMED, past: "changed by a planning operation" },
  edit: { from: OPEN, past: "edited" },
  /** `remove-tickets.ts` */
  delete: { from: [...UNCLAIMED, "cancelled"], past: "deleted" },
  /** `close-ticket.ts` */
  split: { from: OPEN, past: "split" },
  cancel: { from: [...OPEN, "merging"], past: "cancelled" },
  /** `reopen-tickets.ts` */
  reopen: { from: [...CLOSED, "merging"], past: "reopened" },
} as const satisfies Record<string, { from: readonly TicketStatus[]; past: string }>;

export type Transition = keyof typeof TRANSITIONS;

const TO_REOPEN = 'To take it up again, call ticket({operation: "reopen", ticketId, reason}).';

const NEXT_STEPS: Record<TicketStatus, string> = {
  pending: "It is open already.",
  ready: "It is open already.",
  active:
    "Its holder or an admin can edit, split or cancel it with the ticket tool, or give it back with " +
    "action_work_session({ticketId, release: true}).",
  merging: `It waits for its merge. ${TO_REOPEN}`,
  done: TO_REOPEN,
  cancelled: TO_REOPEN,
};

export function allows(transition: Transition, { status }: Pick<TicketBrief, "status">): boolean {
  return TRANSITIONS[transition].from.some((allowed) => allowed === status);
}

export function requireTransition(transition: Transition, ticket: TicketBrief): void {
  if (allows(transition, ticket)) return;
  const { id, ticketNumber, status } = ticket;
  throw new Refusal(
    "invalid_state",
    `#${ticketNumber} is ${status}, so it cannot be ${TRANSITIONS[transition].past}. ${NEXT_STEPS[status]}`,
    { ticketId: id, status },
  );
}
