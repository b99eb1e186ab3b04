import { index, pgTable, text, unique } from "drizzle-orm/pg-core";
import { belongsTo, tenantPolicy } from "./columns.js";
import { tokens } from "./projects.js";
import { workSessions } from "./tickets.js";

/** What a session's holder hands to the agent that does the work. One ends with its session, or with `tokenId`. */
export const sessionTokens = pgTable(
  "session_tokens",
  {
    hash: text().primaryKey(),
    projectId: text().notNull(),
    sessionId: text().notNull(),
    /** The token that asked for it. */
    tokenId: text().notNull(),
  },
  (t) => [
    belongsTo("session_tokens_session", [t.projectId, t.sessionId], workSessions),
    belongsTo("session_tokens_token", [t.projectId, t.tokenId], tokens),
    unique("session_tokens_one_per_session").on(t.projectId, t.sessionId),
    index("session_tokens_by_token").on(t.projectId, t.tokenId),
    tenantPolicy(),
  ],
);
