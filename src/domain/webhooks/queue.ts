// The event log is the queue, and each webhook has a cursor in it. A lease lets one replica at a time deliver the event
// after the cursor. None of this takes the project's lock, so no call waits for it.
import { and, asc, eq, gt, lte, sql } from "drizzle-orm";
import { present } from "../../base/errors.js";
import { OUTBOUND_TIMEOUT_MS } from "../../base/outbound.js";
import type { Queries } from "../../db/driver.js";
import { type DeliveryResult, events, fromNow, NOW, projects, webhooks } from "../../db/schema/index.js";
import { isAnyOf } from "../../db/statement.js";
import { eventColumns, presentEvent } from "../events/read-events.js";
import type { Notice } from "./message.js";
import { isWebhook, newestEventId, type WebhookRow } from "./webhooks.js";

const LEASE_SECONDS = OUTBOUND_TIMEOUT_MS / 1000 + 5;
const LONGEST_PAUSE_SECONDS = 3600;
/** So that a webhook which wants few events catches up with a long log in short statements. */
const EVENTS_AT_ONCE = 10_000;

const NEWEST = newestEventId(sql`webhooks.project_id`);
const IS_BEHIND = sql`${webhooks.cursor} < ${NEWEST}`;
const DUE_AT = sql`greatest(${webhooks.retryAt}, ${webhooks.leasedUntil}, ${NOW})`;

export type WebhookKey = Pick<WebhookRow, "projectId" | "id">;

export interface Turn {
  webhook: WebhookRow;
  /** Where the cursor goes once the notice is delivered. */
  cursor: number;
  /** Unset if the webhook wants none of the events up to there. */
  notice?: Notice;
}

/** 1 s after the first failure, and twice as long after each further one. */
export function pauseAfter(failures: number): number {
  return Math.min(2 ** (failures - 1), LONGEST_PAUSE_SECONDS);
}

export function webhooksBehind(db: Queries): Promise<(WebhookKey & { dueInMs: number })[]> {
  const dueInMs = sql`1000 * extract(epoch from ${DUE_AT} - ${NOW})`.mapWith(Number);
  return db.select({ projectId: webhooks.projectId, id: webhooks.id, dueInMs }).from(webhooks).where(IS_BEHIND);
}

/** Nothing, if the webhook is up to date, is pausing, or is another replica's. */
export async function takeTurn(db: Queries, key: WebhookKey): Promise<Turn | undefined> {
  const [webhook] = await db
    .update(webhooks)
    .set({ leasedUntil: fromNow(LEASE_SECONDS) })
    .where(and(isWebhook(key), IS_BEHIND, sql`${DUE_AT} <= ${NOW}`))
    .returning();
  if (!webhook) return undefined;
  const [found] = await db
    .select({ id: projects.id, name: projects.name, newest: newestEventId(key.projectId).mapWith(Number) })
    .from(projects)
    .where(eq(projects.id, key.projectId));
  const { newest, ...project } = present(found);
  const last = Math.min(newest, webhook.cursor + EVENTS_AT_ONCE);
  const isWanted = webhook.events.includes("*") ? undefined : isAnyOf(events.type, webhook.events);
  const [event] = await db
    .select(eventColumns)
    .from(events)
    .where(and(eq(events.projectId, key.projectId), gt(events.id, webhook.cursor), lte(events.id, last), isWanted))
    .orderBy(asc(events.id))
    .limit(1);
  if (!event) return { webhook, cursor: last };
  const notice = { messageId: `${webhook.id}_${event.id}`, project, event: presentEvent(event) };
  return { webhook, cursor: event.id, notice };
}

/** `lastResult` is unset where nothing was sent. Changes nothing if the lease has passed to another replica. */
export async function endTurn(
  db: Queries,
  { webhook, cursor, notice }: Turn,
  lastResult?: DeliveryResult,
): Promise<void> {
  const failures = webhook.failures + 1;
  const isDone = !notice || lastResult?.ok;
  const failure = lastResult && { failures, retryAt: fromNow(pauseAfter(failures)) };
  await db
    .update(webhooks)
    .set({ leasedUntil: null, lastResult, ...(isDone ? { cursor, failures: 0, retryAt: null } : failure) })
    .where(and(isWebhook(webhook), eq(webhooks.leasedUntil, present(webhook.leasedUntil))));
}
