import { and, eq, sql } from "drizzle-orm";
import { present, Refusal } from "../../base/errors.js";
import { newId } from "../../base/ids.js";
import { LIMITS } from "../../base/limits.js";
import { quoted } from "../../base/text.js";
import { blueprints, projects, tickets } from "../../db/schema/index.js";
import { inBatches, isAnyOf } from "../../db/statement.js";
import { guardDocuments } from "../contracts/guards.js";
import { notFound } from "../core/rows.js";
import type { Writer } from "../core/tenant.js";
import type { Specification } from "../specifications/specification.js";
import { RUNNING } from "../specifications/states.js";
import { recountTickets } from "../tickets/counts.js";
import { indexTickets } from "../tickets/index-tickets.js";
import type { TicketInput } from "../tickets/input.js";
import { changedPathsOf, toContracts, toCriteria, toStep, unique } from "../tickets/parts.js";
import { resolveTickets } from "../tickets/resolve-tickets.js";
import { cycleIn, cycleRefusal, insertEdges, requireRoomForEdges } from "./dependencies.js";
import { naming } from "./edits.js";

export interface Draft extends TicketInput {
  epicId: string;
  /** Where it stands in the call, for messages. */
  place: string;
}

type Identified = Draft & { id: string };

/** Stores new tickets with their dependencies, and returns their ids in order. */
export async function insertTickets(tx: Writer, specification: Specification, given: Draft[]): Promise<string[]> {
  requireRoomForTickets(specification.ticketCount + given.length);
  const drafts = given.map((draft) => ({ ...draft, id: newId("tkt") }));
  const upstreams = await resolveUpstreams(tx, specification, drafts);
  const edges = drafts.flatMap(({ id }) =>
    upstreams(id).map((upstream) => ({ ticketId: id, dependsOnId: upstream.id })),
  );
  // Nothing depends on a new ticket yet, so a cycle can only run through this call's own.
  const cycle = cycleIn(edges)?.map((id) => drafts.find((draft) => draft.id === id)?.key ?? id);
  if (cycle) throw cycleRefusal(cycle, cycle);
  await requireBlueprints(tx, specification, drafts);

  const firstNumber = await takeNumbers(tx, drafts.length);
  const rows = drafts.map((draft, index) => ({
    ...naming(draft.place, () => plannedFields(draft)),
    projectId: tx.projectId,
    specificationId: specification.id,
    ticketNumber: firstNumber + index,
    planIsRunning: RUNNING.includes(specification.status),
    unfinishedDependencies: upstreams(draft.id).filter(({ done }) => !done).length,
  }));
  for (const batch of inBatches(rows, 50)) await tx.db.insert(tickets).values(batch);
  await insertEdges(tx, specification.id, edges);
  await indexTickets(tx, rows);
  await guardDocuments(
    tx,
    rows.flatMap((row) => row.contracts),
  );
  await recountTickets(tx, specification.id, unique(drafts.map(({ epicId }) => epicId)));
  return drafts.map(({ id }) => id);
}

function plannedFields({ place: _, dependsOn: __, ...draft }: Identified) {
  const [steps, contracts] = [(draft.steps ?? []).map(toStep), toContracts(draft.contracts ?? [])];
  const acceptanceCriteria = toCriteria(draft.acceptanceCriteria ?? [], 0);
  return {
    ...draft,
    description: draft.description ?? null,
    complexity: draft.complexity ?? "medium",
    priority: draft.priority ?? "medium",
    tags: unique(draft.tags ?? []),
    testCommands: unique(draft.testCommands ?? []),
    blueprintIds: unique(draft.blueprintIds ?? []),
    acceptanceCriteria,
    criteriaIssued: acceptanceCriteria.length,
    steps,
    contracts,
    changedPaths: changedPathsOf({ steps, contracts }),
  };
}

function requireRoomForTickets(count: number): void {
  const limit = LIMITS.ticketsPerSpecification;
  if (count <= limit) return;
  throw new Refusal(
    "limit_exceeded",
    `A specification holds at most ${limit} tickets. Put the rest in another, made with create_specification.`,
    { limit },
  );
}

/** `dependsOn` holds keys of this call, or tickets that exist. A key wins. */
async function resolveUpstreams(
  tx: Writer,
  specification: Specification,
  drafts: Identified[],
): Promise<(id: string) => { id: string; done: boolean }[]> {
  const idsByKey = new Map<string, string>();
  for (const { key, id, place } of drafts) {
    if (key === undefined) continue;
    if (idsByKey.has(key)) {
      throw new Refusal("invalid_arguments", `the key ${quoted(key)} is used twice. Give each ticket its own.`).at(
        place,
      );
    }
    idsByKey.set(key, id);
  }
  const references = drafts.flatMap((draft) => draft.dependsOn ?? []);
  requireRoomForEdges(references.length);
  const resolve = await resolveTickets(
    tx,
    specification.id,
    unique(references.filter((reference) => !idsByKey.has(reference))),
    'list({type: "tickets"}); a key works only inside the import_plan call that gives it',
  );
  const upstreams = new Map(
    drafts.map(({ id, place, dependsOn = [] }) => {
      const found = dependsOn.map((reference): [string, boolean] => {
        const sibling = idsByKey.get(reference);
        if (sibling) return [sibling, false];
        const existing = naming(`${place}.dependsOn`, () => resolve(reference));
        return [existing.id, existing.status === "done"];
      });
      return [id, [...new Map(found)].map(([upstream, done]) => ({ id: upstream, done }))];
    }),
  );
  return (id) => present(upstreams.get(id));
}

async function requireBlueprints(tx: Writer, specification: Specification, drafts: Draft[]): Promise<void> {
  const wanted = unique(drafts.flatMap((draft) => draft.blueprintIds ?? []));
  if (wanted.length === 0) return;
  const rows = await tx.db
    .select({ id: blueprints.id })
    .from(blueprints)
    .where(
      and(
        eq(blueprints.projectId, tx.projectId),
        eq(blueprints.specificationId, specification.id),
        isAnyOf(blueprints.id, wanted),
      ),
    );
  const known = new Set(rows.map(({ id }) => id));
  for (const { place, blueprintIds } of drafts) {
    const unknown = blueprintIds?.find((id) => !known.has(id));
    if (unknown) throw notFound("blueprint", unknown, 'list({type: "blueprints", specificationId})').at(place);
  }
}

async function takeNumbers(tx: Writer, count: number): Promise<number> {
  const [project] = await tx.db
    .update(projects)
    .set({ lastTicketNumber: sql`${projects.lastTicketNumber} + ${count}`, updatedAt: projects.updatedAt })
    .where(eq(projects.id, tx.projectId))
    .returning({ last: projects.lastTicketNumber });
  return present(project).last - count + 1;
}
