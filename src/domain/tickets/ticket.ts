import type { SQL } from "drizzle-orm";
import { and, eq, getTableColumns, sql } from "drizzle-orm";
import type { Refusal } from "../../base/errors.js";
import { MAX_PAGE } from "../../base/fields.js";
import { someOf } from "../../base/text.js";
import type { TicketStatus } from "../../base/vocabulary.js";
import { type Discovery, IS_SHOWN_ON_TICKET, tickets } from "../../db/schema/index.js";
import { statement } from "../../db/statement.js";
import { notFound, requireInside, withoutNulls } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import { shownResults } from "./checks.js";
import type { ContractReport } from "./contract-report.js";
import { AWAITS_APPROVAL, LIVE_SESSION, TICKET_STATUS } from "./status.js";

/** Reports with a break are the last to be left out. */
const LANDINGS_SHOWN = sql.raw("20");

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

/** A ticket with its place in the plan: all that a change of its state needs to know. */
export const placedTicket = {
  ...ticketBrief,
  specificationId: tickets.specificationId,
  epicId: tickets.epicId,
  stage: tickets.stage,
  ancestors: tickets.ancestors,
};

export type PlacedTicket = Pick<TicketRow, keyof typeof placedTicket>;

const { projectId, planIsRunning, chainMinutes, changedPaths, overdueRecorded, ...stored } = getTableColumns(tickets);

const PROPOSAL = sql`from proposals where proposals.ticket_id = tickets.id and proposals.project_id = tickets.project_id`;
const LANDINGS = sql`from (select * from landings
  where landings.ticket_id = tickets.id and landings.project_id = tickets.project_id
  order by breaks desc, position desc limit ${LANDINGS_SHOWN}) shown`;

/** The latest entries of one sort in its thread, which goes back through the tickets that it was split from. */
const fromThread = (condition: SQL): SQL => sql`from (select * from thread_entries
  where ticket_id = any(tickets.ancestors || tickets.id) and project_id = tickets.project_id and ${condition}
  order by position + 0 desc limit ${sql.raw(String(MAX_PAGE))}) entry`;

export const ticketColumns = {
  ...stored,
  status: TICKET_STATUS,
  dependsOn: sql<string[]>`array(select depends_on_id from dependencies
    where dependencies.ticket_id = tickets.id and dependencies.project_id = tickets.project_id order by 1)`,
  claim: sql<Claim | null>`(select json_build_object('agent', agent,
    'leaseExpiresAt', to_char(lease_expires_at, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')) ${LIVE_SESSION})`,
  proposed: sql<ContractReport[] | null>`(select reports ${PROPOSAL})`,
  landed: sql<ContractReport[][] | null>`(select json_agg(reports order by position desc) ${LANDINGS})`,
  reviewNotes: sql<string[]>`array(select text ${fromThread(sql`is_review_note`)} order by position)`,
  discoveries: sql<Discovery[]>`array(select discovery || jsonb_build_object('summary', text)
    ${fromThread(sql`discovery is not null`)} order by position)`,
};

/** About how many bytes `ticketColumns` has for a row. */
export const TICKET_WEIGHT: SQL<number> = sql`(tickets.bytes + octet_length(tickets.checks::text)
  + coalesce((select octet_length(reports::text) ${PROPOSAL}), 0)
  + coalesce((select sum(octet_length(text)) ${fromThread(IS_SHOWN_ON_TICKET)}), 0)
  + coalesce((select sum(octet_length(reports::text)) ${LANDINGS}), 0))::int`;

export interface TicketRow extends Pick<typeof tickets.$inferSelect, keyof typeof stored> {
  status: TicketStatus;
  dependsOn: string[];
  claim: Claim | null;
  /** The reports of its proposal, and of each that has landed, newest first. */
  proposed: ContractReport[] | null;
  landed: ContractReport[][] | null;
  reviewNotes: string[];
  /** What the contract gate told it about others' changes. */
  discoveries: Discovery[];
}

export function presentTicket({ steps, proposed, landed, ancestors, ...row }: TicketRow) {
  const { criteriaIssued, unfinishedDependencies, hasOwnRepository, stage, bytes, ...shown } = row;
  return withoutNulls({
    ...shown,
    testResults: shownResults(row),
    noChange: row.noChange || null,
    awaitsApproval: (row.questionId === null && row.blockReason === AWAITS_APPROVAL) || null,
    splitFrom: ancestors[0] ?? null,
    implementation: { steps: steps.map((step, index) => ({ order: index + 1, index, ...step })) },
    contractReports: [...(proposed ?? []), ...(landed ?? []).flat()],
  });
}

export type Ticket = ReturnType<typeof presentTicket>;

export function briefOf({ id, ticketNumber, title, status }: TicketBrief): TicketBrief {
  return { id, ticketNumber, title, status };
}

export function labelOf({ ticketNumber, title }: Pick<TicketBrief, "ticketNumber" | "title">): string {
  return `#${ticketNumber} ${title}`;
}

/** What every event about a ticket has in its `data`. */
export function numberOf({ ticketNumber }: { ticketNumber: number }): { ticketNumber: number } {
  return { ticketNumber };
}

export function numbersOf(some: readonly { ticketNumber: number }[]): string {
  return someOf(some.map(({ ticketNumber }) => `#${ticketNumber}`));
}

/** Nobody holds it, and it is still to be done. */
export function isUnclaimed({ status }: Pick<TicketBrief, "status">): boolean {
  return status === "pending" || status === "ready";
}

/** "#42" serves wherever an id does. */
export function numberIn(reference: string): number | undefined {
  const digits = /^#?(\d{1,9})$/.exec(reference)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export function noSuchTicket(reference: string): Refusal {
  return notFound("ticket", reference, 'search or list({type: "tickets"})');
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

export async function findTicket(tx: Reader, reference: string, specificationId?: string): Promise<TicketRow> {
  const number = numberIn(reference);
  const [row] = await (number === undefined ? byId(tx, { id: reference }) : byNumber(tx, { number }));
  if (!row) throw noSuchTicket(reference);
  requireInside(specificationId, row, "ticket");
  return row;
}

export async function getTicket(tx: Reader, reference: string, specificationId?: string): Promise<Ticket> {
  return presentTicket(await findTicket(tx, reference, specificationId));
}
