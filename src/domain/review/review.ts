import { and, eq } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import type { Paging } from "../../base/page.js";
import { roleAllows, SPECIFICATION_STATUSES, type SpecificationStatus } from "../../base/vocabulary.js";
import { tickets } from "../../db/schema/index.js";
import type { Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";
import { storeChainMinutes } from "../graph/critical-path.js";
import { naming } from "../planning/edits.js";
import { getSpecification, type Specification } from "../specifications/specification.js";
import { moveSpecification, requireState, wayOn } from "../specifications/states.js";
import { dependentsOf, recountDependencies, recountTickets } from "../tickets/counts.js";
import { unique } from "../tickets/parts.js";
import { resolveTickets } from "../tickets/resolve-tickets.js";
import { labelOf, loadTickets, type TicketRow } from "../tickets/ticket.js";
import { releaseSessions } from "../work/release-sessions.js";
import { type Dossier, dossier } from "./dossier.js";

const TRANSITIONS = {
  start: { from: ["ready_for_review", "in_review"], to: "in_review" },
  request_changes: { from: ["ready_for_review", "in_review", "reviewed"], to: "in_progress" },
  approve: { from: ["in_review"], to: "reviewed" },
  complete: { from: ["reviewed"], to: "completed" },
  archive: { from: SPECIFICATION_STATUSES, to: "archived" },
} satisfies Record<string, { from: readonly SpecificationStatus[]; to: SpecificationStatus }>;

interface Decision {
  specificationId: string;
  notes?: string;
}

/** The specification, both bare and in the place where every review result has it. */
export type Decided = Specification & { specification: Specification; message: string };

async function transition(tx: Writer, action: keyof typeof TRANSITIONS, decision: Decision): Promise<Specification> {
  const { from, to } = TRANSITIONS[action];
  const specification = await getSpecification(tx, decision.specificationId);
  requireState(specification, from, `the review action ${action}`);
  return specification.status === to ? specification : moveSpecification(tx, specification, to, decision.notes);
}

function decided(specification: Specification): Decided {
  return { ...specification, specification, message: wayOn(specification) };
}

export async function startReview(tx: Writer, request: Decision & Paging): Promise<Dossier> {
  return dossier(tx, await transition(tx, "start", request), request);
}

export async function approveReview(tx: Writer, decision: Decision): Promise<Decided> {
  if (!roleAllows(tx.caller.role, tx.settings.reviewApprover)) {
    await getSpecification(tx, decision.specificationId);
    throw new Refusal(
      "forbidden",
      "In this project only an admin token approves a review. Tell the user that it waits for them on the board.",
    );
  }
  return decided(await transition(tx, "approve", decision));
}

export async function completeReview(tx: Writer, decision: Decision): Promise<Decided> {
  return decided(await transition(tx, "complete", decision));
}

export async function archiveSpecification(tx: Writer, decision: Decision): Promise<Decided> {
  const specification = await transition(tx, "archive", decision);
  await releaseSessions(tx, { specificationId: specification.id });
  return decided(specification);
}

export async function requestChanges(
  tx: Writer,
  { specificationId, ticketIds, notes }: Required<Decision> & { ticketIds: string[] },
): Promise<Decided> {
  await transition(tx, "request_changes", { specificationId });
  const resolve = await resolveTickets(tx, specificationId, ticketIds);
  const ids = unique(ticketIds.map((reference, index) => naming(`ticketIds[${index}]`, () => resolve(reference).id)));
  const returned = await loadTickets(tx, ids);
  for (const ticket of returned) await returnToWork(tx, ticket, notes);

  const dependents = await dependentsOf(tx, ids);
  await recountDependencies(tx, dependents);
  await recountTickets(tx, specificationId, unique(returned.map(({ epicId }) => epicId)));
  await storeChainMinutes(tx, specificationId);
  return decided(await getSpecification(tx, specificationId));
}

async function returnToWork(tx: Writer, ticket: TicketRow, notes: string): Promise<void> {
  await tx.db
    .update(tickets)
    .set({
      completedAt: null,
      planIsRunning: true,
      acceptanceCriteria: ticket.acceptanceCriteria.map(({ id, description }) => ({
        id,
        description,
        validated: false,
      })),
      testResults: [],
      reviewNotes: [...ticket.reviewNotes, notes],
    })
    .where(and(eq(tickets.projectId, tx.projectId), eq(tickets.id, ticket.id)));
  await recordEvent(tx, "ticket.returned", ticket, `Asked for changes to ${labelOf(ticket)}: ${notes}`);
}
