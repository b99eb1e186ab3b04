import { and, eq, type SQL, sql } from "drizzle-orm";
import { newId } from "../../base/ids.js";
import { counted } from "../../base/text.js";
import { blueprints, tickets } from "../../db/schema/index.js";
import { isAnyOf } from "../../db/statement.js";
import type { Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";
import { type Blueprint, getBlueprint } from "../specifications/blueprint.js";
import type { Specification } from "../specifications/specification.js";
import { resolveTickets } from "../tickets/resolve-tickets.js";
import { supersedeLapsedSessions } from "../work/session.js";
import { requireEditable } from "./edit-ticket.js";
import { type Confirmation, naming, requireChanges } from "./edits.js";

type Fields = Pick<Blueprint, "title" | "category" | "content">;
type Links = { blueprintId: string; ticketIds: string[] };

const without = (blueprintId: string): SQL => sql`array_remove(${tickets.blueprintIds}, ${blueprintId})`;

export async function createBlueprint(
  tx: Writer,
  specification: Specification,
  { ticketIds, ...fields }: Fields & { ticketIds?: string[] },
): Promise<Blueprint> {
  const id = newId("bp");
  await tx.db.insert(blueprints).values({ ...fields, projectId: tx.projectId, id, specificationId: specification.id });
  const blueprint = await getBlueprint(tx, id);
  await recordEvent(tx, "blueprint.created", blueprint, `Created the blueprint ${blueprint.title}`);
  if (ticketIds) await linkBlueprint(tx, specification, { blueprintId: id, ticketIds });
  return blueprint;
}

export async function updateBlueprint(
  tx: Writer,
  specification: Specification,
  { blueprintId, clear, ...fields }: Partial<Fields> & { blueprintId: string; clear?: "category"[] },
): Promise<Blueprint> {
  await getBlueprint(tx, blueprintId, specification.id);
  const changes = { ...(clear && { category: null }), ...fields };
  requireChanges(changes);
  await tx.db
    .update(blueprints)
    .set(changes)
    .where(and(eq(blueprints.projectId, tx.projectId), eq(blueprints.id, blueprintId)));
  const blueprint = await getBlueprint(tx, blueprintId);
  await recordEvent(tx, "blueprint.updated", blueprint, `Edited the blueprint ${blueprint.title}`);
  return blueprint;
}

export async function deleteBlueprint(
  tx: Writer,
  specification: Specification,
  { blueprintId }: { blueprintId: string },
): Promise<Confirmation> {
  const blueprint = await getBlueprint(tx, blueprintId, specification.id);
  await tx.db
    .update(tickets)
    .set({ blueprintIds: without(blueprintId) })
    .where(
      and(
        eq(tickets.projectId, tx.projectId),
        eq(tickets.specificationId, specification.id),
        sql`${blueprintId} = any(${tickets.blueprintIds})`,
      ),
    );
  await tx.db.delete(blueprints).where(and(eq(blueprints.projectId, tx.projectId), eq(blueprints.id, blueprintId)));
  const message = `Deleted the blueprint ${blueprint.title}`;
  await recordEvent(tx, "blueprint.deleted", blueprint, message);
  return { id: blueprintId, message };
}

async function setLinks(
  tx: Writer,
  specification: Specification,
  links: Links,
  linked: boolean,
): Promise<Confirmation> {
  const blueprint = await getBlueprint(tx, links.blueprintId, specification.id);
  const resolve = await resolveTickets(tx, specification.id, links.ticketIds);
  const ticketIds = links.ticketIds.map((reference, index) =>
    naming(`ticketIds[${index}]`, () => {
      const ticket = resolve(reference);
      requireEditable(ticket);
      return ticket.id;
    }),
  );
  await tx.db
    .update(tickets)
    .set({
      blueprintIds: linked ? sql`array_append(${without(blueprint.id)}, ${blueprint.id})` : without(blueprint.id),
    })
    .where(and(eq(tickets.projectId, tx.projectId), isAnyOf(tickets.id, ticketIds)));
  await supersedeLapsedSessions(tx, { ticketIds });
  const count = counted(ticketIds.length, "ticket");
  const message = linked ? `Linked ${blueprint.title} to ${count}` : `Unlinked ${blueprint.title} from ${count}`;
  await recordEvent(tx, linked ? "blueprint.linked" : "blueprint.unlinked", blueprint, message);
  return { id: blueprint.id, message };
}

export function linkBlueprint(tx: Writer, specification: Specification, links: Links): Promise<Confirmation> {
  return setLinks(tx, specification, links, true);
}

export function unlinkBlueprint(tx: Writer, specification: Specification, links: Links): Promise<Confirmation> {
  return setLinks(tx, specification, links, false);
}
