import { sql } from "drizzle-orm";
import { index, integer, pgTable, primaryKey, text, uniqueIndex } from "drizzle-orm/pg-core";
import {
  FEEDBACK_CATEGORIES,
  FEEDBACK_STATUSES,
  SPECIFICATION_KINDS,
  SPECIFICATION_STATUSES,
} from "../../base/vocabulary.js";
import { belongsTo, createdAt, instant, tenantPolicy, texts, timestamps, weightOf } from "./columns.js";
import { ownedByProject } from "./projects.js";

/** Kept beside the row, so that progress costs the same at any size. `ticketCount` leaves out the cancelled. */
const ticketCounts = () => ({
  ticketCount: integer().notNull().default(0),
  completedTicketCount: integer().notNull().default(0),
  cancelledTicketCount: integer().notNull().default(0),
});

export const specifications = pgTable(
  "specifications",
  {
    projectId: ownedByProject(),
    id: text().notNull(),
    kind: text({ enum: SPECIFICATION_KINDS }).notNull().default("feature"),
    title: text().notNull(),
    description: text(),
    repository: text(),
    status: text({ enum: SPECIFICATION_STATUSES }).notNull().default("draft"),
    goals: texts(),
    requirements: texts(),
    guardrails: texts(),
    tags: texts(),
    ...ticketCounts(),
    // The planning session is open exactly while the status is `planning`; these describe the latest one.
    planningStartedBy: text(),
    planningStartedAt: instant(),
    /** When it last became `ready_for_review`. */
    reviewAskedAt: instant(),
    bytes: weightOf("description", "goals", "requirements", "guardrails", "tags"),
    ...timestamps(),
  },
  (t) => [
    primaryKey({ columns: [t.projectId, t.id] }),
    uniqueIndex("specifications_one_inbox").on(t.projectId).where(sql`kind = 'inbox'`),
    tenantPolicy(),
  ],
);

export const epics = pgTable(
  "epics",
  {
    projectId: text().notNull(),
    id: text().notNull(),
    specificationId: text().notNull(),
    position: integer().notNull(),
    title: text().notNull(),
    description: text(),
    ...ticketCounts(),
    ...timestamps(),
  },
  (t) => [
    primaryKey({ columns: [t.projectId, t.id] }),
    belongsTo("epics_specification", [t.projectId, t.specificationId], specifications),
    index("epics_by_specification").on(t.specificationId, t.projectId, t.position),
    tenantPolicy(),
  ],
);

export const blueprints = pgTable(
  "blueprints",
  {
    projectId: text().notNull(),
    id: text().notNull(),
    specificationId: text().notNull(),
    title: text().notNull(),
    category: text(),
    content: text().notNull(),
    ...timestamps(),
  },
  (t) => [
    primaryKey({ columns: [t.projectId, t.id] }),
    belongsTo("blueprints_specification", [t.projectId, t.specificationId], specifications),
    index("blueprints_by_specification").on(t.specificationId, t.projectId),
    tenantPolicy(),
  ],
);

export const justifications = pgTable(
  "justifications",
  {
    projectId: text().notNull(),
    specificationId: text().notNull(),
    entityId: text().notNull(),
    check: text().notNull(),
    reason: text().notNull(),
    by: text().notNull(),
    createdAt: createdAt(),
  },
  (t) => [
    primaryKey({ name: "justifications_pk", columns: [t.projectId, t.specificationId, t.entityId, t.check] }),
    belongsTo("justifications_specification", [t.projectId, t.specificationId], specifications),
    tenantPolicy(),
  ],
);

export const feedback = pgTable(
  "feedback",
  {
    projectId: ownedByProject(),
    id: text().notNull(),
    category: text({ enum: FEEDBACK_CATEGORIES }).notNull(),
    summary: text().notNull(),
    details: text(),
    status: text({ enum: FEEDBACK_STATUSES }).notNull().default("open"),
    submittedBy: text().notNull(),
    answer: text(),
    /** The ticket that it became. */
    ticketId: text(),
    ...timestamps(),
  },
  (t) => [primaryKey({ columns: [t.projectId, t.id] }), tenantPolicy()],
);
