import { sql } from "drizzle-orm";
import { bigint, index, integer, json, jsonb, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { ROLES } from "../../base/vocabulary.js";
import { belongsTo, createdAt, instant, NOW, tenantPolicy, timestamps } from "./columns.js";
import type { Settings } from "./shapes.js";

export const projects = pgTable(
  "projects",
  {
    id: text().primaryKey(),
    name: text().notNull(),
    settings: jsonb().$type<Settings>().notNull(),
    lastTicketNumber: integer().notNull().default(0),
    ...timestamps(),
  },
  () => [tenantPolicy("id")],
);

/** For a table with no other parent. The rest reach their project through a key that includes it. */
export const ownedByProject = () =>
  text()
    .notNull()
    .references(() => projects.id, { onDelete: "cascade" });

export const tokens = pgTable(
  "tokens",
  {
    projectId: ownedByProject(),
    id: text().notNull(),
    name: text().notNull(),
    role: text({ enum: ROLES }).notNull(),
    hash: text().notNull().unique(),
    expiresAt: instant(),
    lastUsedAt: instant(),
    createdAt: createdAt(),
  },
  (t) => [primaryKey({ columns: [t.projectId, t.id] }), tenantPolicy()],
);

export const TOKEN_IS_LIVE = sql`coalesce(${tokens.expiresAt} > ${NOW}, true)`;

/** The board's cookies. One ends with its token. */
export const signIns = pgTable(
  "sign_ins",
  {
    hash: text().primaryKey(),
    projectId: text().notNull(),
    tokenId: text().notNull(),
    expiresAt: instant().notNull(),
  },
  (t) => [
    belongsTo("sign_ins_token", [t.projectId, t.tokenId], tokens),
    index("sign_ins_by_token").on(t.projectId, t.tokenId),
    tenantPolicy(),
  ],
);

export const events = pgTable(
  "events",
  {
    projectId: ownedByProject(),
    /** Counts per project, under the project's lock, so the order of ids is the order of commits. */
    id: bigint({ mode: "number" }).notNull(),
    type: text().notNull(),
    actor: text().notNull(),
    /** This, `via` and `data` are null in the events of release 1.0. */
    actorId: text(),
    /** What the actor came through. Unset for the server and its operator. */
    via: text(),
    data: jsonb().$type<Record<string, unknown>>(),
    summary: text().notNull(),
    entityId: text(),
    specificationId: text(),
    epicId: text(),
    createdAt: createdAt(),
  },
  (t) => [
    primaryKey({ columns: [t.projectId, t.id] }),
    index("events_by_specification").on(t.projectId, t.specificationId, t.id),
    index("events_by_entity").on(t.entityId, t.projectId, t.id),
    tenantPolicy(),
  ],
);

export const idempotencyKeys = pgTable(
  "idempotency_keys",
  {
    projectId: ownedByProject(),
    /** A hash of the principal's id, the tool and the caller's key. */
    key: text().notNull(),
    argumentsHash: text().notNull(),
    // Not jsonb, which would reorder the keys and refuse a document's \u0000.
    result: json().notNull(),
    createdAt: createdAt(),
  },
  (t) => [
    primaryKey({ columns: [t.projectId, t.key] }),
    index("idempotency_keys_by_age").on(t.createdAt),
    tenantPolicy(),
  ],
);
