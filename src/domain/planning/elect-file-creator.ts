import { and, eq } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { counted } from "../../base/text.js";
import { type PlannedFile, type Step, ticketPaths } from "../../db/schema/index.js";
import type { Writer } from "../core/tenant.js";
import { recordEvent } from "../events/record-event.js";
import type { Specification } from "../specifications/specification.js";
import { plannedPathsOf } from "../tickets/parts.js";
import { findTicket, isEditable, loadTickets, type TicketRow } from "../tickets/ticket.js";
import { addEdges } from "./dependencies.js";
import { saveTicket } from "./edit-ticket.js";
import type { Confirmation } from "./edits.js";

function creates({ steps }: TicketRow, path: string): boolean {
  return steps.some((step) => step.files.some((file) => file.path === path && file.action === "create"));
}

function withAction(step: Step, path: string, action: (was: PlannedFile["action"]) => PlannedFile["action"]): Step {
  return {
    ...step,
    files: step.files.map((file) => (file.path === path ? { path, action: action(file.action) } : file)),
  };
}

function asCreator(ticket: TicketRow, path: string): Step[] {
  const first = ticket.steps.find((step) => plannedPathsOf({ steps: [step] }).includes(path));
  if (first) return ticket.steps.map((step) => (step === first ? withAction(step, path, () => "create") : step));
  const [opening, ...rest] = ticket.steps;
  if (opening) return [{ ...opening, files: [...opening.files, { path, action: "create" }] }, ...rest];
  throw new Refusal(
    "invalid_state",
    `#${ticket.ticketNumber} has no step to create it in. Add one with ticket_step_actions.`,
  );
}

export async function electFileCreator(
  tx: Writer,
  specification: Specification,
  { path, ticketId }: { path: string; ticketId: string },
): Promise<Confirmation> {
  const creator = await findTicket(tx, ticketId, specification.id);
  if (!creates(creator, path)) await saveTicket(tx, creator, { steps: asCreator(creator, path) });

  const touching = await tx.db
    .select({ id: ticketPaths.ticketId })
    .from(ticketPaths)
    .where(and(eq(ticketPaths.projectId, tx.projectId), eq(ticketPaths.path, path), eq(ticketPaths.origin, "planned")));
  const ids = touching.map(({ id }) => id).filter((id) => id !== creator.id);
  const others = (await loadTickets(tx, ids)).filter((ticket) => ticket.specificationId === specification.id);
  for (const rival of others.filter((ticket) => creates(ticket, path))) {
    const steps = rival.steps.map((step) => withAction(step, path, (was) => (was === "create" ? "modify" : was)));
    await saveTicket(tx, rival, { steps });
  }
  const edges = others.filter(isEditable).map(({ id }) => ({ ticketId: id, dependsOnId: creator.id }));
  await addEdges(tx, specification.id, edges);
  const message = `#${creator.ticketNumber} creates ${path}, ahead of ${counted(edges.length, "other ticket")}`;
  await recordEvent(tx, "ticket.elected", creator, message);
  return { id: creator.id, message };
}
