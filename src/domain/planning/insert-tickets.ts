import { and, eq } from "drizzle-orm";
import { forItem, present, Refusal } from "../../base/errors.js";
import { mapInSteps } from "../../base/give-way.js";
import { newId } from "../../base/ids.js";
import { latestBy, unique } from "../../base/lists.js";
import { quoted } from "../../base/text.js";
import { isClosed } from "../../base/vocabulary.js";
import { blueprints } from "../../db/schema/index.js";
import { isAnyOf } from "../../db/statement.js";
import { guardDocuments } from "../contracts/guards.js";
import { recordEvent } from "../core/record-event.js";
import { notFound } from "../core/rows.js";
import type { Writer } from "../core/tenant.js";
import type { NewTicket } from "../lifecycle/add-tickets.js";
import { addTickets, requireRoomForTickets } from "../lifecycle/add-tickets.js";
import { cycleIn, cycleRefusal, requireRoomForEdges } from "../lifecycle/dependencies.js";
import type { Specification } from "../specifications/specification.js";
import { requireEditable } from "../specifications/states.js";
import type { ImportedTicketInput } from "../tickets/imported-input.js";
import { toContracts, toCriteria, toStep } from "../tickets/parts.js";
import { resolveTickets } from "../tickets/resolve-tickets.js";
import type { PlacedTicket } from "../tickets/ticket.js";
import { labelOf, numberOf } from "../tickets/ticket.js";
import { requireAwaitable } from "./dependencies.js";
import { keepPlanSound } from "./gate/keep-sound.js";

export interface Draft extends ImportedTicketInput, Pick<NewTicket, "epicId" | "ancestors"> {
  /** Where it stands in the call, for messages. */
  place?: string;
  /** Tickets that it waits for because the one that it replaces did. */
  inherited?: string[];
}

export type Inserted = Pick<PlacedTicket, "id" | "ticketNumber" | "title" | "epicId" | "specificationId">;

type Identified = Draft & { id: string };

/** Turns what a planner sent into tickets of one specification, and returns them in order. */
export async function insertTickets(tx: Writer, specification: Specification, given: Draft[]): Promise<Inserted[]> {
  requireEditable(specification);
  requireRoomForTickets(specification, given.length);
  const drafts = given.map((draft) => ({ ...draft, id: newId("tkt") }));
  const linksOf = await resolveLinks(tx, drafts);
  const fresh = await mapInSteps(drafts, (draft) =>
    forItem(draft.place, () => ({ ...plannedFields(draft), ...linksOf(draft) })),
  );
  const edges = fresh.flatMap(({ id, upstream }) => upstream.map((each) => ({ ticketId: id, dependsOnId: each.id })));
  // Nothing depends on a new ticket yet, so a cycle can only run through this call's own.
  const cycle = cycleIn(edges)?.map((id) => drafts.find((draft) => draft.id === id)?.key ?? id);
  if (cycle) throw cycleRefusal(cycle, cycle);
  await requireBlueprints(tx, specification, drafts);

  const numbers = await addTickets(tx, specification, fresh);
  await guardDocuments(
    tx,
    fresh.flatMap(({ contracts }) => contracts),
  );
  return fresh.map(({ id, title, epicId }, index) => ({
    id,
    title,
    epicId,
    specificationId: specification.id,
    ticketNumber: present(numbers[index]),
  }));
}

/** The same for tickets that join a plan one by one: each gets its event, and the plan must stay sound. */
export async function createTickets(tx: Writer, specification: Specification, drafts: Draft[]): Promise<Inserted[]> {
  if (drafts.length === 0) return [];
  const created = await insertTickets(tx, specification, drafts);
  await keepPlanSound(tx, specification, { created: created.map(({ id }) => id) });
  for (const ticket of created)
    recordEvent(tx, "ticket.created", ticket, `Created ${labelOf(ticket)}`, numberOf(ticket));
  return created;
}

function plannedFields({ place, dependsOn, inherited, ...draft }: Identified): Omit<NewTicket, "upstream"> {
  return {
    ...draft,
    description: draft.description ?? null,
    complexity: draft.complexity ?? "medium",
    priority: draft.priority ?? "medium",
    tags: unique(draft.tags ?? []),
    testCommands: unique(draft.testCommands ?? []),
    blueprintIds: unique(draft.blueprintIds ?? []),
    acceptanceCriteria: toCriteria(draft.acceptanceCriteria ?? [], 0),
    steps: (draft.steps ?? []).map((step) => ({
      ...toStep(step),
      completed: typeof step === "object" && step.completed === true,
    })),
    contracts: toContracts(draft.contracts ?? []),
  };
}

type Links = Pick<NewTicket, "upstream" | "discoveredFrom">;

/** `dependsOn` and `discoveredFrom` hold keys of this call, or tickets that exist. A key wins. */
async function resolveLinks(tx: Writer, drafts: Identified[]): Promise<(draft: Draft) => Links> {
  const siblings = new Map<string, { id: string; isClosed: boolean }>();
  for (const { key, id, place, closed } of drafts) {
    if (key === undefined) continue;
    if (siblings.has(key)) {
      throw new Refusal("invalid_arguments", `the key ${quoted(key)} is used twice. Give each ticket its own.`).at(
        place,
      );
    }
    siblings.set(key, { id, isClosed: closed !== undefined });
  }
  const references = drafts.flatMap(({ dependsOn = [], inherited = [] }) => [...dependsOn, ...inherited]);
  requireRoomForEdges(references.length);
  const origins = drafts.flatMap(({ discoveredFrom }) => discoveredFrom ?? []);
  const outside = unique([...references, ...origins]).filter((reference) => !siblings.has(reference));
  const resolve = await resolveTickets(tx, outside, {
    lookWith: 'list({type: "tickets"}); a key works only inside the call that gives it',
  });
  const upstreamFor = (ticket: PlacedTicket) => ({ id: ticket.id, isClosed: isClosed(ticket) });
  return ({ dependsOn = [], inherited = [], discoveredFrom: origin }) => {
    const named = dependsOn.map(
      (reference) =>
        siblings.get(reference) ?? upstreamFor(forItem("dependsOn", () => requireAwaitable(resolve(reference)))),
    );
    return {
      upstream: latestBy([...named, ...inherited.map(resolve).map(upstreamFor)], ({ id }) => id),
      discoveredFrom: origin && (siblings.get(origin) ?? forItem("discoveredFrom", () => resolve(origin))).id,
    };
  };
}

async function requireBlueprints(tx: Writer, specification: Specification, drafts: Draft[]): Promise<void> {
  const wanted = unique(drafts.flatMap((draft) => draft.blueprintIds ?? []));
  if (wanted.length === 0) return;
  const { projectId, specificationId, id } = blueprints;
  const rows = await tx.db
    .select({ id })
    .from(blueprints)
    .where(and(eq(projectId, tx.projectId), eq(specificationId, specification.id), isAnyOf(id, wanted)));
  const known = new Set(rows.map((row) => row.id));
  for (const { place, blueprintIds } of drafts) {
    const unknown = blueprintIds?.find((each) => !known.has(each));
    if (unknown) throw notFound("blueprint", unknown, 'list({type: "blueprints", specificationId})').at(place);
  }
}
