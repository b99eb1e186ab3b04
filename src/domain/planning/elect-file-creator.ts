import { and, ne, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { counted } from "../../base/text.js";
import type { PlannedFile, Step } from "../../db/schema/index.js";
import { tickets } from "../../db/schema/index.js";
import { recordEvent } from "../core/record-event.js";
import type { Writer } from "../core/tenant.js";
import { addEdges, edgesBetween } from "../lifecycle/dependencies.js";
import { saveEdit } from "../lifecycle/edit-ticket.js";
import { requireTransition } from "../lifecycle/transitions.js";
import type { Specification } from "../specifications/specification.js";
import { plannedPathsOf } from "../tickets/parts.js";
import { findTicket, isUnclaimed, numberOf, type TicketRow, ticketBrief } from "../tickets/ticket.js";
import { inSpecification, ticketsAmong } from "../tickets/tickets-among.js";
import { requireAwaitable } from "./dependencies.js";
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
  const setSteps = async (ticket: TicketRow, steps: Step[]): Promise<void> => {
    requireTransition("replan", ticket);
    await saveEdit(tx, ticket, { steps });
  };
  const creator = await findTicket(tx, ticketId, specification.id);
  if (!creates(creator, path)) await setSteps(creator, asCreator(creator, path));

  const touching = sql`select ticket_id from ticket_paths where path = ${path} and project_id = ${tx.projectId} and origin = 'planned'`;
  const asCreated = JSON.stringify([{ files: [{ path, action: "create" }] }]);
  const sharesRepository = sql`coalesce(${tickets.repository} = ${creator.repository}, true)`;
  const others = await tx.db
    .select({ ...ticketBrief, isRival: sql<boolean>`${tickets.steps} @> ${asCreated}::jsonb` })
    .from(ticketsAmong(tx.projectId, touching))
    .where(
      and(
        inSpecification(tx, specification.id),
        ne(tickets.id, creator.id),
        ne(tickets.stage, "cancelled"),
        sharesRepository,
      ),
    );
  for (const { id } of others.filter(({ isRival }) => isRival)) {
    const rival = await findTicket(tx, id);
    await setSteps(
      rival,
      rival.steps.map((step) => withAction(step, path, (was) => (was === "create" ? "modify" : was))),
    );
  }
  const edges = edgesBetween(others.filter(isUnclaimed), [requireAwaitable(creator).id]);
  await addEdges(tx, edges);
  const message = `#${creator.ticketNumber} creates ${path}, ahead of ${counted(edges.length, "other ticket")}`;
  recordEvent(tx, "ticket.elected", creator, message, { ...numberOf(creator), path });
  return { id: creator.id, message };
}
