// What happened to tickets, beside the event log: what was said, and what was taken away.

import { type SQL, sql } from "drizzle-orm";
import { boolean, index, integer, jsonb, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { DROPPED_KINDS, ENTRY_KINDS } from "../../base/vocabulary.js";
import { belongsTo, createdAt, tenantPolicy } from "./columns.js";
import type { Discovery } from "./shapes.js";
import { specifications } from "./specifications.js";
import { tickets } from "./tickets.js";

/** Of a row of `thread_entries`. */
export const IS_SHOWN_ON_TICKET: SQL = sql`(is_review_note or discovery is not null)`;

export const threadEntries = pgTable(
  "thread_entries",
  {
    projectId: text().notNull(),
    /** Counts per project, so that the threads of a ticket and of those that it was split from have one order. */
    position: integer().notNull(),
    ticketId: text().notNull(),
    kind: text({ enum: ENTRY_KINDS }).notNull(),
    author: text().notNull(),
    text: text().notNull(),
    /** The session that wrote it, to which it is no news. */
    sessionId: text(),
    /** A ticket shows these among its `reviewNotes`: what its next holder must act on. */
    isReviewNote: boolean().notNull().default(false),
    /** A ticket shows these among its `discoveries`, with the text as their summary. */
    discovery: jsonb().$type<Omit<Discovery, "summary">>(),
    createdAt: createdAt(),
    /** The token or member that wrote it, where `author` is a name that they chose, such as an agent's. */
    actor: text(),
  },
  (t) => [
    primaryKey({ columns: [t.projectId, t.position] }),
    belongsTo("thread_entries_ticket", [t.projectId, t.ticketId], tickets),
    index("thread_entries_by_ticket").on(t.ticketId, t.projectId, t.position),
    index("thread_entries_on_ticket").on(t.ticketId, t.projectId, t.position).where(IS_SHOWN_ON_TICKET),
    tenantPolicy(),
  ],
);

/** What a review must be told of. A row outlives its ticket. */
export const dropped = pgTable(
  "dropped",
  {
    projectId: text().notNull(),
    specificationId: text().notNull(),
    position: integer().notNull(),
    kind: text({ enum: DROPPED_KINDS }).notNull(),
    ticketId: text().notNull(),
    ticketNumber: integer().notNull(),
    title: text().notNull(),
    /** What was removed, or why the ticket went. */
    text: text().notNull(),
    by: text().notNull(),
    createdAt: createdAt(),
  },
  (t) => [
    primaryKey({ columns: [t.specificationId, t.projectId, t.position] }),
    belongsTo("dropped_specification", [t.projectId, t.specificationId], specifications),
    index("dropped_by_ticket").on(t.ticketId, t.projectId),
    tenantPolicy(),
  ],
);
