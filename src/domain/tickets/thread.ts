// A ticket's one thread: comments, questions, answers, and what the server tells it.

import type { SQL } from "drizzle-orm";
import { and, asc, desc, eq, getTableColumns, Subquery, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { MAX_PAGE } from "../../base/fields.js";
import { MIB } from "../../base/limits.js";
import { byWeight } from "../../base/lists.js";
import { mapPage, type Page, type Paging } from "../../base/page.js";
import type { EntryKind } from "../../base/vocabulary.js";
import { type Discovery, NOW, threadEntries } from "../../db/schema/index.js";
import { isAnyOf, statement } from "../../db/statement.js";
import { SERVER } from "../core/caller.js";
import { queryPage, withoutNulls } from "../core/rows.js";
import type { Reader } from "../core/tenant.js";
import type { TicketRow } from "./ticket.js";

const LATEST_SHOWN = 20;
/** So that a claim with a long thread still fits an MCP result. The newest entry is always shown. */
const LATEST_CHARACTERS = 12_000;

export interface Entry {
  id: string;
  kind: EntryKind;
  author: string;
  /** The token or member behind an `author` that they chose. */
  actor?: string;
  text: string;
  createdAt: string;
}

export interface NewEntry {
  ticketId: string;
  kind: EntryKind;
  text: string;
  /** The caller, unless it is given. */
  author?: string;
  /** The name that the caller gave itself. */
  agent?: string;
  sessionId?: string;
  /** Now, unless it was written earlier in another tool. */
  createdAt?: string;
  isReviewNote?: boolean;
  discovery?: Omit<Discovery, "summary">;
}

const entryColumns = {
  id: sql<string>`'cmt_' || ${threadEntries.position}`,
  kind: threadEntries.kind,
  author: threadEntries.author,
  actor: threadEntries.actor,
  text: threadEntries.text,
  createdAt: threadEntries.createdAt,
};

export function lastPosition(projectId: SQL | string): SQL {
  return sql`(select coalesce(max(position), 0) from thread_entries where project_id = ${projectId})`;
}

/** The session once its holder has been shown these entries. */
export function withSeen<Session extends { threadSeen: number }>(session: Session, shown: Entry[]): Session {
  const positions = shown.map(({ id }) => Number(id.slice("cmt_".length)));
  return { ...session, threadSeen: Math.max(session.threadSeen, ...positions) };
}

/** Anyone can give any name as an agent's, so the caller's own stands beside it. */
function signature({ caller: { principal } }: Reader, { author, agent }: NewEntry): Pick<Entry, "author" | "actor"> {
  if (agent === undefined || agent === principal.name) return { author: author ?? principal.name };
  return { author: agent, actor: principal.name };
}

export async function postAll(tx: Reader, entries: readonly NewEntry[]): Promise<Entry[]> {
  const posted: Entry[] = [];
  for (const batch of byWeight(entries, MIB, ({ text }) => text.length + 200)) {
    const given = batch.map((entry) => ({ ...entry, ...signature(tx, entry) }));
    const rows = sql`select ${tx.projectId}, ${lastPosition(tx.projectId)} + n,
        e->>'ticketId', e->>'kind', e->>'author', e->>'text', e->>'sessionId',
        coalesce((e->'isReviewNote')::boolean, false), e->'discovery', least((e->>'createdAt')::timestamptz, ${NOW}),
        e->>'actor'
      from jsonb_array_elements(${JSON.stringify(given)}::jsonb) with ordinality as given(e, n)`;
    posted.push(...(await tx.db.insert(threadEntries).select(rows).returning(entryColumns)).map(withoutNulls));
  }
  return posted;
}

export async function post(tx: Reader, entry: NewEntry): Promise<Entry> {
  return present((await postAll(tx, [entry]))[0]);
}

/** The same notice to each of these tickets. */
export async function tell(tx: Reader, some: readonly { id: string }[], text: string): Promise<void> {
  await postAll(
    tx,
    some.map(({ id }) => ({ ticketId: id, kind: "notice", text })),
  );
}

/** A comment that the ticket's next holder must act on. */
export async function addReviewNote(tx: Reader, { id }: { id: string }, text: string): Promise<void> {
  await post(tx, { ticketId: id, kind: "comment", text, isReviewNote: true });
}

/** News of others' changes, by ticket id. */
export async function addDiscoveries(tx: Reader, all: [ticketId: string, Discovery][]): Promise<void> {
  await postAll(
    tx,
    all.map(([ticketId, { summary, ...discovery }]) => ({
      ticketId,
      kind: "notice",
      author: SERVER.name,
      text: summary,
      discovery,
    })),
  );
}

type Lineage = Pick<TicketRow, "id" | "ancestors">;

export function lineageOf({ id, ancestors }: Lineage): string[] {
  return [id, ...ancestors];
}

/** Oldest first. */
export async function listEntries(tx: Reader, ticket: Lineage, paging: Paging): Promise<Page<Entry>> {
  const where = and(eq(threadEntries.projectId, tx.projectId), isAnyOf(threadEntries.ticketId, lineageOf(ticket)));
  const query = tx.db.select(entryColumns).from(threadEntries).where(where).orderBy(asc(threadEntries.position));
  return mapPage(await queryPage(tx, { table: threadEntries, where, query }, paging), withoutNulls);
}

const newest = statement<{ ticketIds: string[]; after: number; sessionId: string }>()((db, value) => {
  // `+ 0` keeps the planner on the ticket's index, and off the project's whole thread from that position on.
  const found = sql`select entry.* from unnest(${value.ticketIds}::text[]) lineage(id), lateral (
    select * from thread_entries where ticket_id = lineage.id and project_id = ${value.projectId}
      and position + 0 > ${value.after} and session_id is distinct from ${value.sessionId}
    order by position + 0 desc limit ${sql.raw(String(MAX_PAGE))}) entry`;
  return db
    .select(entryColumns)
    .from(new Subquery(found, getTableColumns(threadEntries), "thread_entries"))
    .orderBy(desc(threadEntries.position));
});

/** What a claim is shown, oldest first. */
export async function latestEntries(tx: Reader, ticket: Lineage): Promise<Entry[]> {
  const entries = await newest(tx, { ticketIds: lineageOf(ticket), after: 0, sessionId: "" });
  const runs = byWeight(entries.slice(0, LATEST_SHOWN), LATEST_CHARACTERS, ({ text }) => text.length);
  return runs[0]?.reverse().map(withoutNulls) ?? [];
}

/** What others wrote since a session was last shown the thread, oldest first. */
export async function newsFor(
  tx: Reader,
  { id, ticketId, threadSeen }: { id: string; ticketId: string; threadSeen: number },
): Promise<Entry[]> {
  return (await newest(tx, { ticketIds: [ticketId], after: threadSeen, sessionId: id })).reverse().map(withoutNulls);
}
