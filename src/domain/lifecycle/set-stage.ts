import type { SQL } from "drizzle-orm";
import { and, eq, getTableColumns, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import type { Stage } from "../../base/vocabulary.js";
import { epics, NOW, specifications, tickets } from "../../db/schema/index.js";
import { statement } from "../../db/statement.js";
import { requireRoomIn } from "../core/size-limit.js";
import type { Writer } from "../core/tenant.js";
import type { Specification } from "../specifications/specification.js";
import { presentSpecification } from "../specifications/specification.js";
import { TICKET_STATUS } from "../tickets/status.js";
import type { TicketBrief, TicketRow } from "../tickets/ticket.js";
import { ticketBrief } from "../tickets/ticket.js";
import { dependentIds, ticketsAmong } from "../tickets/tickets-among.js";
import { updateChains } from "./chains.js";
import type { Counts } from "./counts.js";
import { addedTo, countsOf } from "./counts.js";

export type Evidence = Pick<TicketRow, "steps" | "acceptanceCriteria" | "testResults">;

type Values = Record<"id" | "epicId" | "specificationId" | "stage", string> &
  Record<keyof Evidence, string | null> &
  Counts & {
    /** By how much each dependent's count of unfinished dependencies changes. */
    waits: number;
  };

/** The ticket, the counts of its epic and specification, and its dependents, in one statement. */
const moveWithCopies = statement<Values>()((db, value) => {
  const { projectId, id } = value;
  const timeIf = (stage: Stage): SQL => sql`case when ${value.stage}::text = ${sql.raw(`'${stage}'`)} then ${NOW} end`;
  const moved = db.$with("moved").as(
    db
      .update(tickets)
      .set({
        submittedAt: timeIf("merging"),
        completedAt: timeIf("done"),
        cancelledAt: timeIf("cancelled"),
        blockReason: null,
        blockedAt: null,
        questionId: null,
        abandonedAt: null,
        overdueRecorded: false,
        steps: sql`coalesce(${value.steps}::jsonb, steps)`,
        acceptanceCriteria: sql`coalesce(${value.acceptanceCriteria}::jsonb, acceptance_criteria)`,
        testResults: sql`coalesce(${value.testResults}::jsonb, test_results)`,
      })
      .where(and(eq(tickets.projectId, projectId), eq(tickets.id, id)))
      .returning({ bytes: tickets.bytes }),
  );
  const counted = db.$with("counted").as(
    db
      .update(epics)
      .set(addedTo(value))
      .where(and(eq(epics.projectId, projectId), eq(epics.id, value.epicId))),
  );
  const dependents = db.$with("dependents").as(
    db
      .update(tickets)
      .set({ unfinishedDependencies: sql`unfinished_dependencies + ${value.waits}` })
      // This plan is kept. One made for a small table would answer `isAmong` by reading the project's tickets.
      .from(sql`(select address from ${ticketsAmong(projectId, dependentIds(projectId, id), "among")}) among`)
      .where(sql`tickets.ctid = among.address`)
      .returning({ ...ticketBrief, status: sql`${TICKET_STATUS}`.as("status") }),
  );
  return db
    .with(moved, counted, dependents)
    .update(specifications)
    .set(addedTo(value))
    .where(and(eq(specifications.projectId, projectId), eq(specifications.id, value.specificationId)))
    .returning({
      ...getTableColumns(specifications),
      ticketBytes: sql<number>`(select bytes from moved)`,
      ready: sql<TicketBrief[]>`array(
        select json_build_object('id', id, 'ticketNumber', ticket_number, 'title', title, 'status', status)
        from dependents where status = 'ready' order by ticket_number limit ${sql.raw(String(LIMITS.listItems))})`,
    });
});

export interface Staged {
  /** With its new counts. Its status has not followed yet. */
  specification: Specification;
  /** The dependents that are ready now. */
  ready: TicketBrief[];
  at: string;
}

/** Changes a ticket's stage, and with it what it has to show where that is given. Any block on it ends. */
export async function setStage(tx: Writer, ticket: TicketRow, stage: Stage, evidence?: Evidence): Promise<Staged> {
  const was = countsOf(ticket.stage);
  const is = countsOf(stage);
  const waits = was.completed + was.cancelled - is.completed - is.cancelled;
  const json = (name: keyof Evidence): string | null => (evidence ? JSON.stringify(evidence[name]) : null);
  const [row] = await moveWithCopies(tx, {
    id: ticket.id,
    epicId: ticket.epicId,
    specificationId: ticket.specificationId,
    stage,
    waits,
    steps: json("steps"),
    acceptanceCriteria: json("acceptanceCriteria"),
    testResults: json("testResults"),
    tickets: is.tickets - was.tickets,
    completed: is.completed - was.completed,
    cancelled: is.cancelled - was.cancelled,
  });
  const { ready, ticketBytes, ...specification } = present(row);
  requireRoomIn("ticket", { before: ticket.bytes, after: ticketBytes });
  // A ticket that closes was part of no chain, unless something that it waits for is unfinished.
  if (waits < 0 && ticket.unfinishedDependencies > 0) await updateChains(tx, [ticket.id]);
  return { specification: presentSpecification(specification), ready, at: specification.updatedAt };
}
