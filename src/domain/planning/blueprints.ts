import { and, eq } from "drizzle-orm";
import { forItem } from "../../base/errors.js";
import { newId } from "../../base/ids.js";
import { counted } from "../../base/text.js";
import { blueprints } from "../../db/schema/index.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { setBlueprintLinks } from "../lifecycle/links.js";
import { requireTransition } from "../lifecycle/transitions.js";
import { type Blueprint, getBlueprint } from "../specifications/blueprint.js";
import type { Specification } from "../specifications/specification.js";
import { resolveTickets } from "../tickets/resolve-tickets.js";
import { type Confirmation, requireChanges } from "./edits.js";

type Fields = Pick<Blueprint, "title" | "category" | "content">;
type Links = { blueprintId: string; ticketIds: string[] };

export async function createBlueprint(
  tx: Writer,
  specification: Specification,
  { ticketIds, ...fields }: Fields & { ticketIds?: string[] },
): Promise<Blueprint> {
  const id = newId("bp");
  await tx.db.insert(blueprints).values({ ...fields, projectId: tx.projectId, id, specificationId: specification.id });
  const blueprint = await getBlueprint(tx, id);
  recordEvent(tx, "blueprint.created", blueprint, `Created the blueprint ${blueprint.title}`, {});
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
  recordEvent(tx, "blueprint.updated", blueprint, `Edited the blueprint ${blueprint.title}`, {});
  return blueprint;
}

export async function deleteBlueprint(
  tx: Writer,
  specification: Specification,
  { blueprintId }: { blueprintId: string },
): Promise<Confirmation> {
  const blueprint = await getBlueprint(tx, blueprintId, specification.id);
  await setBlueprintLinks(tx, blueprint, { linked: false });
  await tx.db.delete(blueprints).where(and(eq(blueprints.projectId, tx.projectId), eq(blueprints.id, blueprintId)));
  const message = `Deleted the blueprint ${blueprint.title}`;
  recordEvent(tx, "blueprint.deleted", blueprint, message, {});
  return { id: blueprintId, message };
}

async function setLinks(
  tx: Writer,
  specification: Specification,
  links: Links,
  linked: boolean,
): Promise<Confirmation> {
  const blueprint = await getBlueprint(tx, links.blueprintId, specification.id);
  const resolve = await resolveTickets(tx, links.ticketIds, { specificationId: specification.id });
  const ticketIds = links.ticketIds.map((reference, index) =>
    forItem(`ticketIds[${index}]`, () => {
      const ticket = resolve(reference);
      requireTransition("replan", ticket);
      return ticket.id;
    }),
  );
  await setBlueprintLinks(tx, blueprint, { linked, ticketIds });
  const count = counted(ticketIds.length, "ticket");
  const message = linked ? `Linked ${blueprint.title} to ${count}` : `Unlinked ${blueprint.title} from ${count}`;
  recordEvent(tx, linked ? "blueprint.linked" : "blueprint.unlinked", blueprint, message, {
    tickets: ticketIds.length,
  });
  return { id: blueprint.id, message };
}

export function linkBlueprint(tx: Writer, specification: Specification, links: Links): Promise<Confirmation> {
  return setLinks(tx, specification, links, true);
}

export function unlinkBlueprint(tx: Writer, specification: Specification, links: Links): Promise<Confirmation> {
  return setLinks(tx, specification, links, false);
}
