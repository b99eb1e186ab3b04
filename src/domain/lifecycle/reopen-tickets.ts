import { LIMITS } from "../../base/limits.js";
import { shortened } from "../../base/text.js";
import { tickets } from "../../db/schema/index.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import type { Specification } from "../specifications/specification.js";
import { RUNNING } from "../specifications/states.js";
import { dependentsOf } from "../tickets/load-tickets.js";
import { addReviewNote, tell } from "../tickets/thread.js";
import { findTicket, isUnclaimed, labelOf, numberOf } from "../tickets/ticket.js";
import { isTicket } from "../tickets/tickets-among.js";
import { updateChains } from "./chains.js";
import { forgetCancellation } from "./dropped.js";
import type { Evidence } from "./set-stage.js";
import { setStage } from "./set-stage.js";
import { settleSpecification } from "./specification-state.js";
import { requireTransition } from "./transitions.js";

export interface Reopening {
  id: string;
  /** What its next holder must do differently. */
  note: string;
}

const VERBS = { "ticket.reopened": "Reopened", "ticket.returned": "Asked for changes to" };

/** What was shown for the earlier work says nothing about the next. */
export function withoutEvidence({ steps, acceptanceCriteria }: Evidence): Evidence {
  return {
    steps: steps.map((step) => ({ ...step, completed: false })),
    acceptanceCriteria: acceptanceCriteria.map(({ id, description }) => ({ id, description, validated: false })),
    testResults: [],
  };
}

/** Sends tickets back to work. Dependents that have not started wait again, and the others are told. */
export async function reopenTickets(tx: Writer, all: Reopening[], type: keyof typeof VERBS): Promise<void> {
  const ids = all.map(({ id }) => id);
  const homes = new Map<string, Specification>();
  for (const { id, note } of all) {
    const ticket = await findTicket(tx, id);
    requireTransition("reopen", ticket);
    const { specification } = await setStage(tx, ticket, "open", withoutEvidence(ticket));
    homes.set(specification.id, specification);
    await tx.db
      .update(tickets)
      .set({
        failures: 0,
        noChange: false,
        ...(ticket.stage === "done" && { commit: null }),
        planIsRunning: RUNNING.includes(specification.status),
      })
      .where(isTicket(tx, id));
    await addReviewNote(tx, ticket, note);
    await forgetCancellation(tx, id);
    const started = (await dependentsOf(tx, [id])).filter(
      (each) => !isUnclaimed(each) && each.status !== "cancelled" && !ids.includes(each.id),
    );
    const news = `${labelOf(ticket)}, which this builds on, has gone back to work: ${note}`;
    await tell(tx, started, shortened(news, LIMITS.noticeCharacters));
    recordEvent(tx, type, ticket, `${VERBS[type]} ${labelOf(ticket)}: ${note}`, numberOf(ticket));
  }
  await updateChains(tx, ids);
  for (const specification of homes.values()) await settleSpecification(tx, specification);
}
