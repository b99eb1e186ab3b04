// People, and the clients that they connect by OAuth.
import { sql } from "drizzle-orm";
import { check, index, pgPolicy, pgTable, primaryKey, text, unique } from "drizzle-orm/pg-core";
import { CLIENT_ROLES, MEMBER_ROLES } from "../../base/vocabulary.js";
import { belongsTo, createdAt, instant, tenantPolicy, texts } from "./columns.js";
import { ownedByProject, tokens } from "./projects.js";

export const members = pgTable(
  "members",
  {
    projectId: ownedByProject(),
    id: text().notNull(),
    /** In lower case, as the admin gave it. */
    email: text().notNull(),
    role: text({ enum: MEMBER_ROLES }).notNull(),
    /** Set by the first sign-in. From then on these two say who it is, and the email is only a name. */
    issuer: text(),
    subject: text(),
    createdAt: createdAt(),
  },
  (t) => [
    primaryKey({ columns: [t.projectId, t.id] }),
    unique("members_email").on(t.email, t.projectId),
    unique("members_person").on(t.subject, t.issuer, t.projectId),
    tenantPolicy(),
  ],
);

/** The board's cookies of those who came through the identity provider. One reaches all of a person's projects. */
export const personSignIns = pgTable(
  "person_sign_ins",
  {
    hash: text().primaryKey(),
    issuer: text().notNull(),
    subject: text().notNull(),
    email: text().notNull(),
    expiresAt: instant().notNull(),
  },
  () => [
    // `members` has its own policy, so a project sees the sign-ins of its own members alone.
    pgPolicy("tenant", {
      for: "select",
      using: sql`exists (select from members m where m.subject = person_sign_ins.subject and m.issuer = person_sign_ins.issuer)`,
    }),
  ],
);

/** Clients that registered themselves. They belong to no project, and no tenant can read them. */
export const oauthClients = pgTable("oauth_clients", {
  id: text().primaryKey(),
  name: text().notNull(),
  redirectUris: texts(),
  usedAt: instant(),
  createdAt: createdAt(),
}).enableRLS();

/** One consent: a client acts for the token or the member that agreed to it, and ends with them. */
export const connections = pgTable(
  "connections",
  {
    projectId: text().notNull(),
    id: text().notNull(),
    tokenId: text(),
    memberId: text(),
    clientId: text().notNull(),
    clientName: text().notNull(),
    redirectUri: text().notNull(),
    codeChallenge: text().notNull(),
    /** The MCP address that its access tokens are for. */
    audience: text().notNull(),
    role: text({ enum: CLIENT_ROLES }).notNull(),
    /** With its newest code or refresh token. */
    expiresAt: instant().notNull(),
    lastUsedAt: instant(),
    createdAt: createdAt(),
  },
  (t) => [
    primaryKey({ columns: [t.projectId, t.id] }),
    belongsTo("connections_token", [t.projectId, t.tokenId], tokens),
    belongsTo("connections_member", [t.projectId, t.memberId], members),
    check("connections_one_holder", sql`num_nonnulls(token_id, member_id) = 1`),
    tenantPolicy(),
  ],
);

/** A used code or refresh token stays until it expires, so that its second use can be told from a guess. */
export const connectionSecrets = pgTable(
  "connection_secrets",
  {
    hash: text().primaryKey(),
    projectId: text().notNull(),
    connectionId: text().notNull(),
    kind: text({ enum: ["code", "access", "refresh"] }).notNull(),
    expiresAt: instant().notNull(),
    usedAt: instant(),
  },
  (t) => [
    belongsTo("connection_secrets_connection", [t.projectId, t.connectionId], connections),
    index("connection_secrets_by_connection").on(t.connectionId, t.projectId),
    tenantPolicy(),
  ],
);
