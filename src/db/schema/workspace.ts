import { sql } from "drizzle-orm";
import { boolean, index, integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { bytes, createdAt, tenantPolicy, texts, weightOf } from "./columns.js";
import { ownedByProject } from "./projects.js";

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
    /** Those of the paths that it deleted. */
    deleted: texts(),
    revertedTo: integer(),
    bytes: weightOf("paths", "deleted"),
    createdAt: createdAt(),
  },
  (t) => [primaryKey({ columns: [t.projectId, t.revision] }), tenantPolicy()],
);

export const fileColumns = () => ({
  path: text().notNull(),
  /** Null where the file was deleted. */
  hash: text(),
  /** The workspace paths that its `$ref`s name. */
  refs: texts(),
  /** What it is by itself: a kind of document, or `other`. Null where it was deleted, or stored by release 1.0. */
  kind: text(),
});

/** One path's content from `revision` until just before `replacedIn`. */
export const fileVersions = pgTable(
  "file_versions",
  {
    projectId: ownedByProject(),
    ...fileColumns(),
    revision: integer().notNull(),
    replacedIn: integer(),
    /** A merged ticket changed it too, so the repository has a version that the workspace lacks. */
    behind: boolean().notNull().default(false),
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
