import type { SQL } from "drizzle-orm";
import { and, asc, eq, getTableColumns, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import type { Page, Paging } from "../../base/page.js";
import type { RecordedFile } from "../../db/schema/index.js";
import { dropped, tickets } from "../../db/schema/index.js";
import { textArray } from "../../db/statement.js";
import { lighten, queryPage, withoutNulls } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import type { Specification } from "../specifications/specification.js";
import { nextStepFor } from "../specifications/states.js";
import { shownResults } from "../tickets/checks.js";
import { findTickets } from "../tickets/find-tickets.js";
import type { SessionRow } from "../tickets/session.js";
import { isHistory } from "../tickets/sources.js";
import type { TicketRow } from "../tickets/ticket.js";
import { briefOf } from "../tickets/ticket.js";
import { idsIn, inSpecification, ticketsAmong } from "../tickets/tickets-among.js";

const DROPPED_SHOWN = 1000;

type Outcome = Pick<SessionRow, "agent" | "summary" | "branch" | "commit">;

interface Reported {
  last: Outcome | null;
  recorded: RecordedFile[];
}

const SESSIONS = sql`work_sessions where work_sessions.ticket_id = tickets.id and work_sessions.project_id = tickets.project_id`;

/** The last completion, and the latest word on each file from all its sessions. */
const reported = {
  last: sql<
    Reported["last"]
  >`(select json_build_object('agent', agent, 'summary', summary, 'branch', branch, 'commit', commit)
    from ${SESSIONS} and status = 'completed' order by created_at desc limit 1)`,
  recorded: sql<RecordedFile[]>`array(select file from (
    select distinct on (file->>'path') file, created_at, n
    from (select files, created_at from ${SESSIONS}) session, jsonb_array_elements(files) with ordinality each(file, n)
    order by file->>'path', created_at desc) latest order by created_at, n limit ${sql.raw(String(5 * LIMITS.listItems))})`,
};

function entryFor(ticket: TicketRow, { last, recorded }: Reported) {
  const byPath = ({ path }: { path: string }): string => path;
  const planned = ticket.steps.flatMap((step) => step.files).filter(({ action }) => action !== "reference");
  const plannedPaths = new Set(planned.map(byPath));
  const recordedPaths = new Set(recorded.map(byPath));
  const { acceptanceCriteria, pullRequests, reviewNotes } = ticket;
  return {
    ...briefOf(ticket),
    source: ticket.source ?? undefined,
    /** It was closed in its source, so nothing here vouches for it. */
    imported: isHistory(ticket) || undefined,
    ...(last && withoutNulls(last)),
    reviewNotes,
    acceptanceCriteria,
    waivers: acceptanceCriteria.filter(({ waivedBecause }) => waivedBecause !== undefined),
    tests: shownResults(ticket),
    noChange: ticket.noChange || undefined,
    mergedCommits: ticket.mergedCommits,
    files: {
      planned,
      recorded,
      untouched: [...plannedPaths].filter((path) => !recordedPaths.has(path)),
      unplanned: [...recordedPaths].filter((path) => !plannedPaths.has(path)),
    },
    pullRequests,
    /** Of every round of work, oldest first. */
    contractChanges: [...(ticket.landed ?? []).toReversed().flat(), ...(ticket.proposed ?? [])],
  };
}

export type Dropped = Omit<typeof dropped.$inferSelect, "projectId" | "specificationId" | "position">;

export interface Dossier {
  specification: Specification;
  message: string;
  /** Pass it to `approve`, to approve the work exactly as it was read. */
  digest: string;
  /** What was removed after a ticket's first claim, and the cancelled tickets. */
  dropped: Dropped[];
  /** Set where `dropped` shows only the first. */
  droppedTotal?: number;
  tickets: ReturnType<typeof entryFor>[];
  total: number;
  nextOffset?: number;
}

const droppedFrom = (tx: Reader, specificationId: string): SQL | undefined =>
  and(eq(dropped.projectId, tx.projectId), eq(dropped.specificationId, specificationId));

/** Changes whenever a ticket joins, leaves, or is closed again. */
export async function digestOfWork(tx: Reader, specificationId: string): Promise<string> {
  const closings = sql`string_agg(concat(id, stage, completed_at, cancelled_at), ' ' order by ticket_number)`;
  const drops = sql`(select count(*) from dropped where ${droppedFrom(tx, specificationId)})`;
  const [row] = await tx.db
    .select({ digest: sql<string>`left(encode(sha256(concat(${closings}, ${drops})::bytea), 'hex'), 32)` })
    .from(tickets)
    .where(inSpecification(tx, specificationId));
  return present(row).digest;
}

async function droppedOf(tx: Reader, specificationId: string): Promise<Page<Dropped>> {
  const { projectId, specificationId: _, position, ...columns } = getTableColumns(dropped);
  const where = droppedFrom(tx, specificationId);
  const query = tx.db.select(columns).from(dropped).where(where).orderBy(asc(position));
  const source = { table: dropped, where, order: [asc(position)], weight: sql`octet_length(${dropped.text})` };
  return queryPage(tx, { ...source, query }, await lighten(tx, source, { limit: DROPPED_SHOWN, offset: 0 }));
}

/** For each ticket, what was promised beside what was reported. */
export async function dossier(tx: Reader, specification: Specification, { limit, offset }: Paging): Promise<Dossier> {
  const specificationId = specification.id;
  const filesWeigh = sql`(select coalesce(sum(octet_length(files::text)), 0)::int from ${SESSIONS})`;
  const [{ items, total, nextOffset }, digest, gone] = await Promise.all([
    findTickets(tx, { specificationId, limit, offset }, filesWeigh),
    digestOfWork(tx, specificationId),
    droppedOf(tx, specificationId),
  ]);
  const rows = await tx.db
    .select({ id: tickets.id, ...reported })
    .from(ticketsAmong(tx.projectId, idsIn(textArray(items.map(({ id }) => id)))));
  const reports = new Map(rows.map((row) => [row.id, row]));
  return {
    specification,
    message: nextStepFor(specification),
    digest,
    dropped: gone.items,
    droppedTotal: gone.nextOffset === undefined ? undefined : gone.total,
    tickets: items.map((ticket) => entryFor(ticket, present(reports.get(ticket.id)))),
    total,
    nextOffset,
  };
}
