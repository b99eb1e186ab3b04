import { randomBytes } from "node:crypto";
import { and, asc, eq, type SQL, sql } from "drizzle-orm";
import { Refusal } from "../../base/errors.js";
import { newId } from "../../base/ids.js";
import { LIMITS } from "../../base/limits.js";
import { problemWithHost } from "../../base/outbound.js";
import { events, webhooks } from "../../db/schema/index.js";
import { recordEvent } from "../core/record-event.js";
import { notFound, withoutNulls } from "../core/rows.js";
import type { Reader, Writer } from "../core/tenant.js";

export type WebhookRow = typeof webhooks.$inferSelect;
export type NewWebhook = Pick<WebhookRow, "url" | "format" | "events">;
export type WebhookInfo = ReturnType<typeof presentWebhook>;

export function isWebhook({ projectId, id }: Pick<WebhookRow, "projectId" | "id">): SQL | undefined {
  return and(eq(webhooks.projectId, projectId), eq(webhooks.id, id));
}

export function newestEventId(projectId: string | SQL): SQL<number> {
  return sql`(select coalesce(max(e.id), 0) from ${events} e where e.project_id = ${projectId})`;
}

function presentWebhook({ id, url, format, events, failures, retryAt, lastResult, createdAt }: WebhookRow) {
  return withoutNulls({ id, host: new URL(url).host, format, events, failures, retryAt, lastResult, createdAt });
}

/** It is sent what happens from now on. */
export async function createWebhook(
  tx: Writer,
  request: NewWebhook,
  allowedHosts: readonly string[],
): Promise<{ id: string; secret: string }> {
  const { db, projectId } = tx;
  const url = new URL(request.url);
  const problem = problemWithHost(url, allowedHosts);
  if (problem) throw new Refusal("invalid_arguments", problem.message);
  if ((await db.$count(webhooks, eq(webhooks.projectId, projectId))) >= LIMITS.webhooks) {
    throw new Refusal("limit_exceeded", `A project may have ${LIMITS.webhooks} webhooks. Delete one first.`);
  }
  const id = newId("wh");
  const secret = `whsec_${randomBytes(32).toString("base64")}`;
  await db
    .insert(webhooks)
    .values({ ...request, url: url.href, projectId, id, secret, cursor: newestEventId(projectId) });
  recordEvent(tx, "webhook.created", { id }, `Added a webhook to ${url.host}`, {});
  return { id, secret };
}

export async function listWebhooks({ db, projectId }: Reader): Promise<WebhookInfo[]> {
  const rows = await db
    .select()
    .from(webhooks)
    .where(eq(webhooks.projectId, projectId))
    .orderBy(asc(webhooks.createdAt), asc(webhooks.id));
  return rows.map(presentWebhook);
}

export async function loadWebhook({ db, projectId }: Reader, id: string): Promise<WebhookRow> {
  const [webhook] = await db.select().from(webhooks).where(isWebhook({ projectId, id }));
  if (!webhook) throw notFound("webhook", id, "GET /api/v1/webhooks");
  return webhook;
}

export async function deleteWebhook(tx: Writer, id: string): Promise<void> {
  const webhook = await loadWebhook(tx, id);
  await tx.db.delete(webhooks).where(isWebhook(webhook));
  recordEvent(tx, "webhook.deleted", { id }, `Deleted the webhook to ${new URL(webhook.url).host}`, {});
}
