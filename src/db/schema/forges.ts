import { bigint, integer, jsonb, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { FORGE_PROVIDERS } from "../../base/vocabulary.js";
import { belongsTo, createdAt, tenantPolicy, texts } from "./columns.js";
import { ownedByProject } from "./projects.js";

interface AboutCommit {
  repository: string;
  /** The one that was checked, or the pull request's latest. */
  commit: string;
  /** When it happened, by the forge's clock. */
  at?: string;
}

export interface CheckFact extends AboutCommit {
  kind: "check";
  name: string;
  passed: boolean;
  output?: string;
  url?: string;
}

export interface AboutPullRequest extends AboutCommit {
  number: number;
  url: string;
  title?: string;
  branch: string;
  isFromFork: boolean;
}

export type PullRequestFact = AboutPullRequest &
  (
    | { kind: "opened" }
    | { kind: "merged"; mergeCommit: string }
    | { kind: "closed" | "changes_requested"; by?: string; words?: string }
  );

/** What a delivery says, in the same words for every forge. */
export type ForgeFact = CheckFact | PullRequestFact;

export const forges = pgTable(
  "forges",
  {
    projectId: ownedByProject(),
    /** A delivery comes with nothing else, so it is unique across projects. */
    id: text().notNull().unique(),
    provider: text({ enum: FORGE_PROVIDERS }).notNull(),
    secret: text().notNull(),
    createdAt: createdAt(),
  },
  (t) => [primaryKey({ columns: [t.projectId, t.id] }), tenantPolicy()],
);

/** A project's latest deliveries: the admin's log, and the memory of what came before its ticket was known. */
export const forgeDeliveries = pgTable(
  "forge_deliveries",
  {
    projectId: text().notNull(),
    position: bigint({ mode: "number" }).notNull(),
    forgeId: text().notNull(),
    /** The forge's own id for it. */
    deliveryId: text(),
    event: text().notNull(),
    outcome: text().notNull(),
    /** Null for a repeat, and for an event that means nothing to a ticket. The next three are made from it. */
    fact: jsonb().$type<ForgeFact>(),
    factHash: text(),
    shortCommit: text(),
    pullRequest: integer(),
    /** The tickets that it has been applied to. */
    ticketIds: texts(),
    createdAt: createdAt(),
  },
  (t) => [
    primaryKey({ columns: [t.projectId, t.position] }),
    belongsTo("forge_deliveries_forge", [t.projectId, t.forgeId], forges),
    tenantPolicy(),
  ],
);
