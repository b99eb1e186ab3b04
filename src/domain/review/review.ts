import { forItem, Refusal } from "../../base/errors.js";
import { latestBy } from "../../base/lists.js";
import type { Paging } from "../../base/page.js";
import { roleAllows, SPECIFICATION_STATUSES, type SpecificationStatus } from "../../base/vocabulary.js";
import type { Writer } from "../core/tenant.js";
import { endSessions } from "../lifecycle/claims.js";
import { reopenTickets } from "../lifecycle/reopen-tickets.js";
import { moveSpecification } from "../lifecycle/specification-state.js";
import { getSpecification, type Specification } from "../specifications/specification.js";
import { nextStepFor, requireFeature, requireState } from "../specifications/states.js";
import { resolveTickets } from "../tickets/resolve-tickets.js";
import { type Dossier, digestOfWork, dossier } from "./dossier.js";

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
  requireFeature(specification, `the review action ${action}`);
  requireState(specification, from, `the review action ${action}`);
  return specification.status === to ? specification : moveSpecification(tx, specification, to, decision.notes);
}

function decided(specification: Specification): Decided {
  return { ...specification, specification, message: nextStepFor(specification) };
}

export async function startReview(tx: Writer, request: Decision & Paging): Promise<Dossier> {
  return dossier(tx, await transition(tx, "start", request), request);
}

export async function approveReview(tx: Writer, decision: Decision & { digest?: string }): Promise<Decided> {
  if (tx.caller.role === "ci") {
    throw new Refusal("forbidden", "A ci token states facts about the repository, and approves nothing. Ask the user.");
  }
  if (!roleAllows(tx.caller.role, tx.settings.reviewApprover)) {
    await getSpecification(tx, decision.specificationId);
    throw new Refusal(
      "forbidden",
      "In this project only an admin token approves a review. Tell the user that it waits for them on the board.",
    );
  }
  const { specificationId, digest } = decision;
  const { status } = await getSpecification(tx, specificationId);
  if (digest !== undefined && digest !== (await digestOfWork(tx, specificationId))) {
    throw new Refusal(
      "conflict",
      "Tickets were redone, added or dropped since that review was read. Read it again with the action start or show, " +
        "and approve with the digest that it gives.",
    );
  }
  // The digest proves that the review was read, also where that was with `show`.
  if (digest !== undefined && status === "ready_for_review") await transition(tx, "start", { specificationId });
  return decided(await transition(tx, "approve", decision));
}

export async function completeReview(tx: Writer, decision: Decision): Promise<Decided> {
  return decided(await transition(tx, "complete", decision));
}

export async function archiveSpecification(tx: Writer, decision: Decision): Promise<Decided> {
  const specification = await transition(tx, "archive", decision);
  await endSessions(tx, { specificationId: specification.id });
  return decided(specification);
}

export interface ChangeRequest extends Decision {
  /** These get `notes`. */
  ticketIds?: string[];
  /** These get a note of their own, after `notes` where that is given. */
  tickets?: { ticketId: string; notes: string }[];
}

export async function requestChanges(tx: Writer, request: ChangeRequest): Promise<Decided> {
  const { specificationId, ticketIds = [], tickets: own = [], notes } = request;
  if (ticketIds.length + own.length === 0 || (notes === undefined && own.length === 0)) {
    throw new Refusal(
      "invalid_arguments",
      "Say what to change: give ticketIds and notes, or tickets: [{ticketId, notes}].",
      { issues: [{ field: ticketIds.length === 0 ? "ticketIds" : "notes", problem: "is required" }] },
    );
  }
  await transition(tx, "request_changes", { specificationId });
  const resolve = await resolveTickets(tx, [...ticketIds, ...own.map(({ ticketId }) => ticketId)], { specificationId });
  const all = latestBy(
    [
      ...ticketIds.map((reference, index) => ({
        id: forItem(`ticketIds[${index}]`, () => resolve(reference).id),
        note: notes ?? "",
      })),
      ...own.map((each, index) => ({
        id: forItem(`tickets[${index}]`, () => resolve(each.ticketId).id),
        note: notes === undefined ? each.notes : `${notes}\n\n${each.notes}`,
      })),
    ],
    ({ id }) => id,
  );
  if (all.some(({ note }) => note === "")) {
    throw new Refusal("invalid_arguments", "A ticket in ticketIds has no note. Give notes, or name it in tickets.");
  }
  await reopenTickets(tx, all, "ticket.returned");
  return decided(await getSpecification(tx, specificationId));
}
