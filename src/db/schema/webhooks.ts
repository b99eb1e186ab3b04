import { bigint, integer, jsonb, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { WEBHOOK_FORMATS } from "../../base/vocabulary.js";
import { createdAt, instant, tenantPolicy, texts } from "./columns.js";
import { ownedByProject } from "./projects.js";

export interface DeliveryResult {
  ok: boolean;
  message: string;
  at: string;
}

export const webhooks = pgTable(
  "webhooks",
  {
    projectId: ownedByProject(),
    id: text().notNull(),
    /** As secret as `secret`: whoever has a chat's webhook address can post there. */
    url: text().notNull(),
    secret: text().notNull(),
    format: text({ enum: WEBHOOK_FORMATS }).notNull(),
    events: texts(),
    /** The id of the last event that was delivered or passed over. */
    cursor: bigint({ mode: "number" }).notNull(),
    /** Tries of the next event that have failed. */
    failures: integer().notNull().default(0),
    retryAt: instant(),
    /** Until then, one replica is delivering. */
    leasedUntil: instant(),
    lastResult: jsonb().$type<DeliveryResult>(),
    createdAt: createdAt(),
  },
  (t) => [primaryKey({ columns: [t.projectId, t.id] }), tenantPolicy()],
);
