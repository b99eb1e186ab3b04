import { eq, sql } from "drizzle-orm";
import { present, Refusal } from "../../base/errors.js";
import { mapInSteps } from "../../base/give-way.js";
import { LIMITS } from "../../base/limits.js";
import { NOW, projects, tickets } from "../../db/schema/index.js";
import { inBatches } from "../../db/statement.js";
import type { Writer } from "../core/tenant.js";
import { minutesOf } from "../graph/load-graph.js";
import type { Specification } from "../specifications/specification.js";
import { getSpecification } from "../specifications/specification.js";
import { RUNNING } from "../specifications/states.js";
import { indexTickets } from "../tickets/index-tickets.js";
import { changedPathsOf } from "../tickets/parts.js";
import type { TicketRow } from "../tickets/ticket.js";
import type { Past } from "./carry-over.js";
import { carryOver } from "./carry-over.js";
import { countTickets } from "./counts.js";
import { requireEdgesWithinLimit, storeEdges } from "./dependencies.js";
import { settleSpecification } from "./specification-state.js";

type Stored = typeof tickets.$inferInsert;

const CLOSED_AT = { done: "completedAt", cancelled: "cancelledAt" } as const;

/** A ticket as it was planned. What follows from that is worked out here. */
export interface NewTicket
  extends Pick<TicketRow, "id" | "epicId" | "title" | "description" | "complexity" | "priority" | "tags">,
    Pick<TicketRow, "acceptanceCriteria" | "steps" | "testCommands" | "contracts" | "blueprintIds">,
    Pick<Stored, "key" | "estimatedMinutes" | "notBefore" | "assignee" | "repository">,
    Pick<Stored, "discoveredFrom" | "ancestors">,
    Past {
  upstream: { id: string; isClosed: boolean }[];
}

/** The inbox never closes, so only what is left to do there counts. */
export function requireRoomForTickets(specification: Specification, more: number): void {
  const { kind, ticketCount, completedTicketCount, cancelledTicketCount } = specification;
  const limit = LIMITS.ticketsPerSpecification;
  const held = kind === "inbox" ? ticketCount - completedTicketCount : ticketCount + cancelledTicketCount;
  if (held + more <= limit) return;
  throw new Refusal(
    "limit_exceeded",
    `A specification holds at most ${limit} tickets. Put the rest in another, made with create_specification.`,
    { limit },
  );
}

/** Stores new tickets with their dependencies, which form no cycle. Returns their numbers, in order. */
export async function addTickets(tx: Writer, specification: Specification, fresh: NewTicket[]): Promise<number[]> {
  if (fresh.length === 0) return [];
  requireRoomForTickets(specification, fresh.length);
  const firstNumber = await takeNumbers(tx, fresh.length);
  const rows = await mapInSteps(fresh, ({ upstream, closed, blockReason, comments, ...ticket }, index) => ({
    ...ticket,
    ...(closed && { [CLOSED_AT[closed.as]]: sql`least(${closed.at ?? null}::timestamptz, ${NOW})` }),
    projectId: tx.projectId,
    specificationId: specification.id,
    ticketNumber: firstNumber + index,
    criteriaIssued: ticket.acceptanceCriteria.length,
    repository: ticket.repository ?? specification.repository,
    hasOwnRepository: Boolean(ticket.repository),
    planIsRunning: RUNNING.includes(specification.status),
    unfinishedDependencies: upstream.filter(({ isClosed }) => !isClosed).length,
    chainMinutes: minutesOf(ticket),
    changedPaths: changedPathsOf(ticket),
  }));
  for (const batch of inBatches(rows, 50)) await tx.db.insert(tickets).values(batch);
  const edges = fresh.flatMap(({ id, upstream }) => upstream.map((each) => ({ ticketId: id, dependsOnId: each.id })));
  await storeEdges(tx, edges);
  if (edges.length > 0) await requireEdgesWithinLimit(tx, specification.id);
  await indexTickets(tx, rows);
  const placed = fresh.map((ticket, index) => ({
    ...ticket,
    specificationId: specification.id,
    ticketNumber: firstNumber + index,
    stage: ticket.closed?.as ?? ("open" as const),
  }));
  await countTickets(tx, placed, 1);
  await carryOver(tx, placed);
  await settleSpecification(tx, await getSpecification(tx, specification.id));
  return rows.map(({ ticketNumber }) => ticketNumber);
}

async function takeNumbers(tx: Writer, count: number): Promise<number> {
  const [project] = await tx.db
    .update(projects)
    .set({ lastTicketNumber: sql`${projects.lastTicketNumber} + ${count}`, updatedAt: projects.updatedAt })
    .where(eq(projects.id, tx.projectId))
    .returning({ last: projects.lastTicketNumber });
  return present(project).last - count + 1;
}
