import { and, eq, getTableColumns, sql } from "drizzle-orm";
import type { TicketStatus } from "../../base/vocabulary.js";
import { tickets } from "../../db/schema/index.js";
import { statement, unseen } from "../../db/statement.js";
import type { ContractReport } from "../contracts/report.js";
import { notFound, requireInside, withoutNulls } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import { LIVE_SESSION, TICKET_STATUS } from "./status.js";
import { idsIn, ticketsAmong } from "./tickets-among.js";

export interface Claim {
  agent: string;
  leaseExpiresAt: string;
}

export const ticketBrief = {
  id: tickets.id,
  ticketNumber: tickets.ticketNumber,
  title: tickets.title,
  status: TICKET_STATUS,
};

export interface TicketBrief {
  id: string;
  ticketNumber: number;
  title: string;
  status: TicketStatus;
}

const { projectId, planIsRunning, unfinishedDependencies, chainMinutes, changedPaths, ...stored } =
  getTableColumns(tickets);

export const ticketColumns = {
  ...stored,
  status: TICKET_STATUS,
  dependsOn: sql<string[]>`array(select depends_on_id from dependencies
    where dependencies.ticket_id = tickets.id and dependencies.project_id = tickets.project_id order by 1)`,
  claim: sql<Claim | null>`(select json_build_object('agent', agent,
    'leaseExpiresAt', to_char(lease_expires_at, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')) ${LIVE_SESSION})`,
  contractReports: sql<ContractReport[] | null>`(select reports from proposals
    where proposals.ticket_id = tickets.id and proposals.project_id = tickets.project_id)`,
};

export interface TicketRow extends Pick<typeof tickets.$inferSelect, keyof typeof stored> {
  status: TicketStatus;
  dependsOn: string[];
  claim: Claim | null;
  contractReports: ContractReport[] | null;
}

export function presentTicket({ steps, criteriaIssued: _, contractReports, ...row }: TicketRow) {
  const implementation = { steps: steps.map((step, index) => ({ order: index + 1, index, ...step })) };
  return withoutNulls({ ...row, implementation, contractReports: contractReports ?? [] });
}

export type Ticket = ReturnType<typeof presentTicket>;

export function labelOf({ ticketNumber, title }: Pick<TicketBrief, "ticketNumber" | "title">): string {
  return `#${ticketNumber} ${title}`;
}

export function isEditable({ status }: Pick<TicketBrief, "status">): boolean {
  return status === "pending" || status === "ready";
}

/** "#42" serves wherever an id does. */
export function numberIn(reference: string): number | undefined {
  const digits = /^#?(\d{1,9})$/.exec(reference)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

const byId = statement<{ id: string }>()((db, value) =>
  db
    .select(ticketColumns)
    .from(tickets)
    .where(and(eq(tickets.projectId, value.projectId), eq(tickets.id, value.id))),
);

const byNumber = statement<{ number: number }>()((db, value) =>
  db
    .select(ticketColumns)
    .from(tickets)
    .where(and(eq(tickets.projectId, value.projectId), eq(tickets.ticketNumber, value.number))),
);

const byIds = statement<{ ids: readonly string[] }>()((db, value) =>
  db.select(ticketColumns).from(ticketsAmong(value.projectId, idsIn(unseen(value.ids, "text[]")))),
);

export async function findTicket(tx: Reader, reference: string, specificationId?: string): Promise<TicketRow> {
  const number = numberIn(reference);
  const [row] = await (number === undefined ? byId(tx, { id: reference }) : byNumber(tx, { number }));
  if (!row) throw notFound("ticket", reference, 'search or list({type: "tickets"})');
  requireInside(specificationId, row, "ticket");
  return row;
}

/** In the order of `ids`. */
export async function loadTickets(tx: Reader, ids: readonly string[]): Promise<TicketRow[]> {
  if (ids.length === 0) return [];
  const found = new Map((await byIds(tx, { ids })).map((row) => [row.id, row]));
  return ids.flatMap((id) => found.get(id) ?? []);
}
