import { and, asc, eq } from "drizzle-orm";
import type { Paging } from "../../base/page.js";
import { workSessions } from "../../db/schema/index.js";
import { isAnyOf } from "../../db/statement.js";
import { withoutNulls } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import type { Specification } from "../specifications/specification.js";
import { wayOn } from "../specifications/states.js";
import { findTickets } from "../tickets/find-tickets.js";
import { latestBy } from "../tickets/parts.js";
import type { TicketRow } from "../tickets/ticket.js";

type Session = typeof workSessions.$inferSelect;

function entryFor(ticket: TicketRow, sessions: Session[]) {
  const last = sessions.findLast(({ status }) => status === "completed");
  const byPath = ({ path }: { path: string }): string => path;
  const planned = ticket.steps.flatMap((step) => step.files).filter(({ action }) => action !== "reference");
  const recorded = latestBy(
    sessions.flatMap((session) => session.files),
    byPath,
  );
  const [plannedPaths, recordedPaths] = [new Set(planned.map(byPath)), new Set(recorded.map(byPath))];
  const { id, ticketNumber, title, status, acceptanceCriteria, pullRequests } = ticket;
  return {
    ...{ id, ticketNumber, title, status },
    ...(last && withoutNulls({ agent: last.agent, summary: last.summary, branch: last.branch, commit: last.commit })),
    acceptanceCriteria,
    waivers: acceptanceCriteria.filter(({ waivedBecause }) => waivedBecause !== undefined),
    tests: ticket.testResults,
    files: {
      planned,
      recorded,
      untouched: [...plannedPaths].filter((path) => !recordedPaths.has(path)),
      unplanned: [...recordedPaths].filter((path) => !plannedPaths.has(path)),
    },
    pullRequests,
    contractChanges: ticket.contractReports ?? [],
  };
}

export interface Dossier {
  specification: Specification;
  message: string;
  tickets: ReturnType<typeof entryFor>[];
  total: number;
  nextOffset?: number;
}

/** For each ticket, what was promised beside what was reported. */
export async function dossier(tx: Reader, specification: Specification, paging: Paging): Promise<Dossier> {
  const { limit, offset } = paging;
  const { items, total, nextOffset } = await findTickets(tx, { specificationId: specification.id, limit, offset });
  const ids = items.map(({ id }) => id);
  const sessions = await tx.db
    .select()
    .from(workSessions)
    .where(and(eq(workSessions.projectId, tx.projectId), isAnyOf(workSessions.ticketId, ids)))
    .orderBy(asc(workSessions.createdAt));
  const tickets = items.map((ticket) =>
    entryFor(
      ticket,
      sessions.filter(({ ticketId }) => ticketId === ticket.id),
    ),
  );
  return { specification, message: wayOn(specification), tickets, total, nextOffset };
}
