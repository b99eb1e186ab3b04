import { randomUUID } from "node:crypto";
import { callOut, OutboundFailure } from "../../base/outbound.js";
import { type DeliveryResult, webhooks } from "../../db/schema/index.js";
import { recordEvent } from "../core/record-event.js";
import type { Tenant } from "../core/tenant.js";
import { getProject } from "../projects/project.js";
import { messageFor, type Notice } from "./message.js";
import { isWebhook, loadWebhook, type WebhookRow } from "./webhooks.js";

export interface Sender {
  publicUrl: string;
  allowedHosts: readonly string[];
  signal: AbortSignal;
}

/** One try. Only the status is read, so an answer without end costs nothing. */
export async function send(webhook: WebhookRow, notice: Notice, sender: Sender): Promise<DeliveryResult> {
  const { publicUrl, ...options } = sender;
  const result = (ok: boolean, message: string): DeliveryResult => ({ ok, message, at: new Date().toISOString() });
  try {
    const { status } = await callOut(new URL(webhook.url), { ...options, ...messageFor(webhook, notice, publicUrl) });
    const advice =
      status >= 300 && status < 400 ? " Redirects are not followed: use the address that it leads to." : "";
    return result(status >= 200 && status < 300, `It answered ${status}.${advice}`);
  } catch (error) {
    if (!(error instanceof OutboundFailure)) throw error;
    return result(false, error.message);
  }
}

/** A test that arrives also ends the wait for the next retry. */
export async function sendTest(tenant: Tenant, id: string, sender: Sender): Promise<DeliveryResult> {
  const [webhook, project] = await tenant.read((tx) => Promise.all([loadWebhook(tx, id), getProject(tx)]));
  const event = {
    type: "webhook.test",
    actor: tenant.caller.principal.name,
    summary: "This is a test of the webhook",
    data: {},
    createdAt: new Date().toISOString(),
  };
  const lastResult = await send(webhook, { messageId: `${id}_${randomUUID()}`, project, event }, sender);
  await tenant.write(async (tx) => {
    await tx.db
      .update(webhooks)
      .set({ lastResult, ...(lastResult.ok && { retryAt: null }) })
      .where(isWebhook(webhook));
    recordEvent(tx, "webhook.tested", { id }, `Tested the webhook to ${new URL(webhook.url).host}`, {
      ok: lastResult.ok,
    });
  });
  return lastResult;
}
