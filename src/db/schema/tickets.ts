import { type SQL, sql } from "drizzle-orm";
import { boolean, index, integer, jsonb, pgTable, primaryKey, text, unique, uniqueIndex } from "drizzle-orm/pg-core";
import { COMPLEXITIES, PRIORITIES, SESSION_STATUSES, STAGES } from "../../base/vocabulary.js";
import { belongsTo, instant, NOW, ranked, tenantPolicy, texts, timestamps, tsvector, weightOf } from "./columns.js";
import type {
  Check,
  Contract,
  Criterion,
  Discovery,
  PullRequest,
  RecordedFile,
  Source,
  Step,
  TestRun,
} from "./shapes.js";
import { epics, specifications } from "./specifications.js";

// Every query names its project, so a planner without statistics may take any index that starts with the project,
// and read all its rows to find one. Two rules prevent that. An index for a random id starts with that id and goes on
// with the project. And a table's one index that starts with the project is its primary key, which is made first,
// since among indexes that look alike on a small table Postgres takes the newest.

/** Everything that `ready` asks for, but for what depends on the clock: no live session, and no later `notBefore`. */
export const IS_WORKABLE: SQL = sql`tickets.stage = 'open' and tickets.plan_is_running
  and tickets.unfinished_dependencies = 0 and tickets.block_reason is null`;

/** Of a row of `work_sessions`. */
export const IS_LIVE: SQL = sql`work_sessions.status = 'active' and work_sessions.lease_expires_at > ${NOW}`;

/** Of a row of `work_sessions`: it may lapse, or has lapsed, and no event says so yet. */
export const LAPSE_IS_UNRECORDED: SQL = sql`work_sessions.status = 'active' and not work_sessions.lapse_recorded`;

/** Of a row of `tickets`: a forge may tell of a pull request that it links. */
export const MAY_HEAR_BY_LINK: SQL = sql`tickets.pull_requests <> '[]' and tickets.stage in ('open', 'merging')`;

/** Of a row of `work_sessions`: what every spelling of its commit starts with. */
export const SHORT_COMMIT: SQL = sql`lower(left("commit", 7))`;

const STAGE = sql`case when cancelled_at is not null then 'cancelled' when completed_at is not null then 'done'
  when submitted_at is not null then 'merging' else 'open' end`;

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
    blockReason: text(),
    blockedAt: instant(),
    /** The thread's open question. A ticket that is blocked without one has failed too often. */
    questionId: text(),
    /** Failed attempts since it was last unblocked or reopened. */
    failures: integer().notNull().default(0),
    /** When a lease on it lapsed, until it is claimed again. */
    abandonedAt: instant(),
    notBefore: instant(),
    assignee: text(),
    /** Its specification's, unless `hasOwnRepository`. */
    repository: text(),
    hasOwnRepository: boolean().notNull().default(false),
    discoveredFrom: text(),
    source: jsonb().$type<Source>(),
    /** The tickets that it was split from, nearest first. Their history is its own. */
    ancestors: texts(),
    /** What was last submitted for a merge. The branch stays when the ticket comes back. */
    branch: text(),
    commit: text(),
    checks: list<Check>(),
    /** Every merge that was reported for it, oldest first. */
    mergedCommits: texts(),
    noChange: boolean().notNull().default(false),
    overdueRecorded: boolean().notNull().default(false),
    submittedAt: instant(),
    completedAt: instant(),
    cancelledAt: instant(),
    stage: text({ enum: STAGES }).notNull().generatedAlwaysAs(STAGE),
    bytes: weightOf(
      "description",
      "tags",
      "acceptance_criteria",
      "steps",
      "test_commands",
      "test_results",
      "contracts",
      "pull_requests",
    ),
    // Copies of facts that stand elsewhere, so that finding the next ticket is one index scan.
    planIsRunning: boolean().notNull().default(false),
    unfinishedDependencies: integer().notNull().default(0),
    chainMinutes: integer().notNull().default(0),
    changedPaths: texts(),
    ...timestamps(),
  },
  (t) => {
    const orders = {
      complexity: () => [t.complexity, t.priority, t.failures, t.ticketNumber],
      priority: () => [t.priority, t.failures, t.complexity, t.ticketNumber],
      chain: () => [sql`chain_minutes desc`, t.priority, t.failures, t.ticketNumber],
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
      index("tickets_deferred").on(t.projectId, t.notBefore).where(sql`not_before is not null and stage = 'open'`),
      index("tickets_merging").on(t.projectId, t.submittedAt).where(sql`stage = 'merging'`),
      index("tickets_with_links").on(t.projectId).where(MAY_HEAR_BY_LINK),
      index("tickets_needing_a_person")
        .on(t.projectId)
        .where(sql`block_reason is not null or abandoned_at is not null`),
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
    /** That of the ticket that waits. The other may be in any. */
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
    principalId: text("token_id").notNull(),
    /** Stays `active` after the lease lapses, for as long as the holder may still come back. */
    status: text({ enum: SESSION_STATUSES }).notNull().default("active"),
    endedByHolder: boolean().notNull().default(false),
    /** Who took the ticket away from its holder. */
    endedBy: text(),
    leaseExpiresAt: instant().notNull(),
    /** Set where the claim asked for a lease shorter than the project's. */
    leaseSeconds: integer(),
    lapseRecorded: boolean().notNull().default(false),
    /** The position of the last thread entry that its holder was shown. */
    threadSeen: integer().notNull().default(0),
    baseRevision: integer().notNull(),
    notes: texts(),
    files: list<RecordedFile>(),
    tests: list<TestRun>(),
    discoveries: list<Discovery>(),
    summary: text(),
    branch: text(),
    commit: text(),
    blockReason: text(),
    failure: text(),
    bytes: weightOf("notes", "files", "tests", "discoveries", "summary", "block_reason", "failure"),
    ...timestamps(),
  },
  (t) => [
    primaryKey({ name: "work_sessions_by_age", columns: [t.projectId, t.createdAt, t.id] }),
    unique("work_sessions_by_id").on(t.id, t.projectId),
    belongsTo("work_sessions_ticket", [t.projectId, t.ticketId], tickets),
    index("work_sessions_by_ticket").on(t.ticketId, t.projectId, t.createdAt),
    // The database's own word that no ticket is worked twice.
    uniqueIndex("work_sessions_one_per_ticket").on(t.projectId, t.ticketId).where(sql`status = 'active'`),
    index("work_sessions_by_commit").on(SHORT_COMMIT, t.projectId).where(sql`"commit" is not null`),
    index("work_sessions_by_lease").on(t.leaseExpiresAt).where(LAPSE_IS_UNRECORDED),
    tenantPolicy(),
  ],
);
