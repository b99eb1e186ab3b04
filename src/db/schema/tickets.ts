import { type SQL, sql } from "drizzle-orm";
import { boolean, index, integer, jsonb, pgTable, primaryKey, text, unique, uniqueIndex } from "drizzle-orm/pg-core";
import { COMPLEXITIES, PRIORITIES, SESSION_STATUSES } from "../../base/vocabulary.js";
import { belongsTo, instant, ranked, tenantPolicy, texts, timestamps, tsvector } from "./columns.js";
import type { Contract, Criterion, Discovery, PullRequest, RecordedFile, Step, TestRun } from "./shapes.js";
import { epics, specifications } from "./specifications.js";

// Every query names its project, so a planner without statistics may take any index that starts with the project,
// and read all its rows to find one. Two rules prevent that. An index for a random id starts with that id and goes on
// with the project. And a table's one index that starts with the project is its primary key, which is made first,
// since among indexes that look alike on a small table Postgres takes the newest.

/** Everything that `ready` asks for, but for the absence of a live session, which depends on the clock. */
export const IS_WORKABLE: SQL = sql`tickets.completed_at is null and tickets.plan_is_running
  and tickets.unfinished_dependencies = 0 and tickets.block_reason is null`;

const list = <Item>() => jsonb().$type<Item[]>().notNull().default([]);

export const tickets = pgTable(
  "tickets",
  {
    projectId: text().notNull(),
    id: text().notNull(),
    specificationId: text().notNull(),
    epicId: text().notNull(),
    ticketNumber: integer().notNull(),
    key: text(),
    title: text().notNull(),
    description: text(),
    complexity: ranked(COMPLEXITIES).notNull(),
    priority: ranked(PRIORITIES).notNull(),
    estimatedMinutes: integer(),
    tags: texts(),
    acceptanceCriteria: list<Criterion>(),
    criteriaIssued: integer().notNull().default(0),
    steps: list<Step>(),
    testCommands: texts(),
    /** The latest run of each command, without its output. */
    testResults: list<TestRun>(),
    contracts: list<Contract>(),
    blueprintIds: texts(),
    pullRequests: list<PullRequest>(),
    /** What the contract gate told this ticket about others' changes. */
    discoveries: list<Discovery>(),
    reviewNotes: texts(),
    blockReason: text(),
    blockedAt: instant(),
    completedAt: instant(),
    // Copies of facts that stand elsewhere, so that finding the next ticket is one index scan.
    planIsRunning: boolean().notNull().default(false),
    unfinishedDependencies: integer().notNull().default(0),
    chainMinutes: integer().notNull().default(0),
    changedPaths: texts(),
    ...timestamps(),
  },
  (t) => {
    const orders = {
      complexity: () => [t.complexity, t.priority, t.ticketNumber],
      priority: () => [t.priority, t.complexity, t.ticketNumber],
      chain: () => [sql`chain_minutes desc`, t.priority, t.ticketNumber],
    };
    return [
      primaryKey({ name: "tickets_by_number", columns: [t.projectId, t.ticketNumber] }),
      unique("tickets_by_id").on(t.id, t.projectId),
      belongsTo("tickets_specification", [t.projectId, t.specificationId], specifications),
      belongsTo("tickets_epic", [t.projectId, t.epicId], epics),
      index("tickets_by_specification").on(t.specificationId, t.projectId, t.ticketNumber),
      index("tickets_by_epic").on(t.epicId, t.projectId, t.ticketNumber),
      ...Object.entries(orders).flatMap(([name, order]) => [
        index(`tickets_next_by_${name}`)
          .on(t.projectId, ...order())
          .where(IS_WORKABLE),
        index(`tickets_next_in_specification_by_${name}`)
          .on(t.specificationId, t.projectId, ...order())
          .where(IS_WORKABLE),
      ]),
      tenantPolicy(),
    ];
  },
);

export const dependencies = pgTable(
  "dependencies",
  {
    projectId: text().notNull(),
    ticketId: text().notNull(),
    dependsOnId: text().notNull(),
    specificationId: text().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.ticketId, t.dependsOnId, t.projectId] }),
    belongsTo("dependencies_ticket", [t.projectId, t.ticketId], tickets),
    belongsTo("dependencies_depends_on", [t.projectId, t.dependsOnId], tickets),
    index("dependencies_by_depends_on").on(t.dependsOnId, t.projectId),
    index("dependencies_by_specification").on(t.specificationId, t.projectId),
    tenantPolicy(),
  ],
);

/** Which ticket has to do with which path, and how: a lookup over what tickets and sessions hold. */
export const ticketPaths = pgTable(
  "ticket_paths",
  {
    projectId: text().notNull(),
    ticketId: text().notNull(),
    origin: text({ enum: ["planned", "contract", "recorded", "discovered"] }).notNull(),
    path: text().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.ticketId, t.origin, t.path, t.projectId] }),
    belongsTo("ticket_paths_ticket", [t.projectId, t.ticketId], tickets),
    index("ticket_paths_by_path").on(t.path, t.projectId, t.origin),
    tenantPolicy(),
  ],
);

/** Apart from `tickets`, so that progress on a ticket does not rewrite its entries in the text index. */
export const ticketTexts = pgTable(
  "ticket_texts",
  { projectId: text().notNull(), ticketId: text().notNull(), terms: tsvector().notNull() },
  (t) => [
    primaryKey({ columns: [t.ticketId, t.projectId] }),
    belongsTo("ticket_texts_ticket", [t.projectId, t.ticketId], tickets),
    index("ticket_texts_by_term").using("gin", t.terms).with({ gin_pending_list_limit: 256 }),
    tenantPolicy(),
  ],
);

export const workSessions = pgTable(
  "work_sessions",
  {
    projectId: text().notNull(),
    id: text().notNull(),
    ticketId: text().notNull(),
    agent: text().notNull(),
    tokenId: text().notNull(),
    /** Stays `active` after the lease lapses, for as long as the holder may still come back. */
    status: text({ enum: SESSION_STATUSES }).notNull().default("active"),
    endedByHolder: boolean().notNull().default(false),
    leaseExpiresAt: instant().notNull(),
    baseRevision: integer().notNull(),
    notes: texts(),
    files: list<RecordedFile>(),
    tests: list<TestRun>(),
    discoveries: list<Discovery>(),
    summary: text(),
    branch: text(),
    commit: text(),
    blockReason: text(),
    ...timestamps(),
  },
  (t) => [
    primaryKey({ name: "work_sessions_by_age", columns: [t.projectId, t.createdAt, t.id] }),
    unique("work_sessions_by_id").on(t.id, t.projectId),
    belongsTo("work_sessions_ticket", [t.projectId, t.ticketId], tickets),
    index("work_sessions_by_ticket").on(t.ticketId, t.projectId, t.createdAt),
    // The database's own word that no ticket is worked twice.
    uniqueIndex("work_sessions_one_per_ticket").on(t.projectId, t.ticketId).where(sql`status = 'active'`),
    tenantPolicy(),
  ],
);
