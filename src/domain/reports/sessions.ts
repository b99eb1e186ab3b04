import { and, asc, eq } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { MAX_PAGE } from "../../base/fields.js";
import { IS_LIVE, tickets, workSessions } from "../../db/schema/index.js";
import { queryPage } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import { listSpecifications } from "../specifications/specification.js";
import type { ReportRequest } from "./scope.js";
import { resolveScope } from "./scope.js";

export interface LiveSession {
  id: string;
  agent: string;
  ticketId: string;
  ticketNumber: number;
  title: string;
  specificationId: string;
  startedAt: string;
  lastCallAt: string;
  leaseExpiresAt: string;
}

export interface SessionsReport {
  planningSessions: { specificationId: string; title: string; startedAt?: string; startedBy?: string }[];
  workSessions: LiveSession[];
  total: number;
  nextOffset?: number;
}

export async function sessionsReport(tx: Reader, request: ReportRequest): Promise<SessionsReport> {
  if ((await resolveScope(tx, request)).specificationId !== undefined) {
    throw new Refusal(
      "invalid_arguments",
      `Sessions are reported for the whole project. Leave out the scope, or give scope: "project", scopeId: "${tx.projectId}".`,
    );
  }
  const where = and(eq(workSessions.projectId, tx.projectId), IS_LIVE);
  const { id, agent, ticketId, createdAt, updatedAt, leaseExpiresAt } = workSessions;
  const { ticketNumber, title, specificationId } = tickets;
  const query = tx.db
    .select({
      id,
      agent,
      ticketId,
      ticketNumber,
      title,
      specificationId,
      startedAt: createdAt,
      lastCallAt: updatedAt,
      leaseExpiresAt,
    })
    .from(workSessions)
    .innerJoin(tickets, and(eq(tickets.id, ticketId), eq(tickets.projectId, workSessions.projectId)))
    .where(where)
    .orderBy(asc(createdAt), asc(id));
  const [planning, { items, total, nextOffset }] = await Promise.all([
    listSpecifications(tx, { status: ["planning"], limit: MAX_PAGE, offset: 0 }),
    queryPage(tx, { table: workSessions, where, query }, request),
  ]);
  const planningSessions = planning.items.map((each) => ({
    specificationId: each.id,
    title: each.title,
    ...each.planningSession,
  }));
  return { planningSessions, workSessions: items, total, nextOffset };
}
