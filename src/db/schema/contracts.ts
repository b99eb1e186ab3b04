// The contract gate keeps three things apart: what a ticket proposes, what an admin approved, and what landed.
import { boolean, index, integer, json, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { belongsTo, createdAt, instant, tenantPolicy, texts, timestamps } from "./columns.js";
import { ownedByProject } from "./projects.js";
import { tickets } from "./tickets.js";
import { fileColumns } from "./workspace.js";

/** Not jsonb, which refuses a document's \u0000. */
const reports = () => json().$type<unknown[]>().notNull();

export const guardedDocuments = pgTable(
  "guarded_documents",
  { projectId: ownedByProject(), path: text().notNull() },
  (t) => [primaryKey({ columns: [t.projectId, t.path] }), tenantPolicy()],
);

/** A proposal that has not landed. `reports`, `needsApproval` and `digest` are a cache of the gate's verdict on it. */
export const proposals = pgTable(
  "proposals",
  {
    projectId: text().notNull(),
    ticketId: text().notNull(),
    reports: reports(),
    needsApproval: boolean().notNull(),
    /** Names the changes that need approval, so that an admin approves the ones that they read. */
    digest: text().notNull(),
    /** Null once the workspace, its guards or the settings have changed since. */
    judgedAt: instant(),
    declined: boolean().notNull().default(false),
    ...timestamps(),
  },
  (t) => [
    primaryKey({ columns: [t.ticketId, t.projectId] }),
    belongsTo("proposals_ticket", [t.projectId, t.ticketId], tickets),
    index("proposals_by_age").on(t.projectId, t.createdAt),
    tenantPolicy(),
  ],
);

export const proposedFiles = pgTable(
  "proposed_files",
  {
    projectId: text().notNull(),
    ticketId: text().notNull(),
    ...fileColumns(),
    baseRevision: integer().notNull(),
    /** The session that sent it. */
    sessionId: text(),
  },
  (t) => [
    primaryKey({ columns: [t.ticketId, t.path, t.projectId] }),
    belongsTo("proposed_files_ticket", [t.projectId, t.ticketId], tickets),
    index("proposed_files_by_hash").on(t.hash),
    tenantPolicy(),
  ],
);

/** An admin's consent to named changes of one document. It lasts until the proposal lands or is declined. */
export const approvals = pgTable(
  "approvals",
  {
    projectId: text().notNull(),
    ticketId: text().notNull(),
    path: text().notNull(),
    by: text().notNull(),
    reason: text().notNull(),
    fingerprints: texts(),
    /** Hashes of the very files in which the admin saw the changes. These hold whatever a later engine calls them. */
    comparisons: texts(),
    /** Release 1.0 had no fingerprints. They are those of the stored proposal against this revision. */
    givenAtRevision: integer(),
    createdAt: createdAt(),
  },
  (t) => [
    primaryKey({ columns: [t.ticketId, t.path, t.projectId] }),
    belongsTo("approvals_ticket", [t.projectId, t.ticketId], tickets),
    tenantPolicy(),
  ],
);

/** The reports of each proposal that landed, and of each upload that broke a guarded document. Only added to. */
export const landings = pgTable(
  "landings",
  {
    projectId: ownedByProject(),
    position: integer().notNull(),
    ticketId: text(),
    revision: integer().notNull(),
    reports: reports(),
    breaks: boolean().notNull(),
    createdAt: createdAt(),
  },
  (t) => [
    primaryKey({ columns: [t.projectId, t.position] }),
    index("landings_by_ticket").on(t.ticketId, t.projectId),
    tenantPolicy(),
  ],
);

/** A break that reached the workspace without approval, until an admin acknowledges it. */
export const unapprovedBreaks = pgTable(
  "unapproved_breaks",
  {
    projectId: ownedByProject(),
    revision: integer().notNull(),
    summary: text().notNull(),
    ticketId: text(),
    createdAt: createdAt(),
  },
  (t) => [primaryKey({ columns: [t.projectId, t.revision] }), tenantPolicy()],
);
