import { sql } from "drizzle-orm";
import { boolean, index, integer, json, jsonb, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { belongsTo, bytes, createdAt, tenantPolicy, texts, timestamps } from "./columns.js";
import { ownedByProject } from "./projects.js";
import type { Approval } from "./shapes.js";
import { tickets } from "./tickets.js";

export const contents = pgTable(
  "contents",
  {
    projectId: ownedByProject(),
    /** SHA-256 and size of the bytes as uploaded. */
    hash: text().notNull(),
    size: integer().notNull(),
    gzip: bytes().notNull(),
  },
  (t) => [primaryKey({ columns: [t.projectId, t.hash] }), tenantPolicy()],
);

export const revisions = pgTable(
  "revisions",
  {
    projectId: ownedByProject(),
    revision: integer().notNull(),
    author: text().notNull(),
    ticketId: text(),
    paths: texts(),
    createdAt: createdAt(),
  },
  (t) => [primaryKey({ columns: [t.projectId, t.revision] }), tenantPolicy()],
);

const fileColumns = () => ({
  path: text().notNull(),
  /** Null where the file was deleted. */
  hash: text(),
  /** The workspace paths that its `$ref`s name. */
  refs: texts(),
});

/** One path's content from `revision` until just before `replacedIn`. */
export const fileVersions = pgTable(
  "file_versions",
  {
    projectId: ownedByProject(),
    ...fileColumns(),
    revision: integer().notNull(),
    replacedIn: integer(),
    author: text().notNull(),
    ticketId: text(),
    createdAt: createdAt(),
  },
  (t) => [
    primaryKey({ columns: [t.projectId, t.path, t.revision] }),
    index("file_versions_current").on(t.projectId, t.path).where(sql`replaced_in is null`),
    index("file_versions_by_hash").on(t.hash),
    tenantPolicy(),
  ],
);

export const guardedDocuments = pgTable(
  "guarded_documents",
  { projectId: ownedByProject(), path: text().notNull() },
  (t) => [primaryKey({ columns: [t.projectId, t.path] }), tenantPolicy()],
);

/** The contract gate's latest verdict on a ticket. It outlives the proposed files. */
export const proposals = pgTable(
  "proposals",
  {
    projectId: text().notNull(),
    ticketId: text().notNull(),
    // Not jsonb, which refuses a document's \u0000.
    reports: json().$type<unknown[]>().notNull(),
    needsApproval: boolean().notNull(),
    /** Names the changes that need approval, so that an admin approves the ones that they read. */
    digest: text().notNull(),
    approval: jsonb().$type<Approval>(),
    ...timestamps(),
  },
  (t) => [
    primaryKey({ columns: [t.ticketId, t.projectId] }),
    belongsTo("proposals_ticket", [t.projectId, t.ticketId], tickets),
    tenantPolicy(),
  ],
);

export const proposedFiles = pgTable(
  "proposed_files",
  { projectId: text().notNull(), ticketId: text().notNull(), ...fileColumns(), baseRevision: integer().notNull() },
  (t) => [
    primaryKey({ columns: [t.ticketId, t.path, t.projectId] }),
    belongsTo("proposed_files_ticket", [t.projectId, t.ticketId], tickets),
    index("proposed_files_by_hash").on(t.hash),
    tenantPolicy(),
  ],
);
