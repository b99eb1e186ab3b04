import { z } from "zod";
import { WEBHOOK_FORMATS } from "../../base/vocabulary.js";
import { sendTest } from "../../domain/webhooks/send.js";
import { createWebhook, deleteWebhook, listWebhooks } from "../../domain/webhooks/webhooks.js";
import { type App, type Context, tenantOf } from "../context.js";
import { keyQuery, writeOnce } from "../write-once.js";
import * as schemas from "./schemas.js";

const config = { access: "admin" } as const;

const eventType = z
  .string()
  .max(100)
  .regex(/^(\*|[a-z_]+\.[a-z_]+)$/, 'must be the type of an event, such as ticket.completed, or "*" for all');

const newWebhook = z.strictObject({
  url: z.url({ protocol: /^https?$/, error: "must be an http(s) address" }).max(2000),
  format: z.enum(WEBHOOK_FORMATS).default("json"),
  events: z.array(eventType).min(1).max(100).default(["attention.raised"]),
});

const result = z.object({ ok: z.boolean(), message: z.string(), at: z.string() });

const webhook = z.object({
  id: z.string(),
  host: z.string().describe("The rest of the address is never shown"),
  format: z.enum(WEBHOOK_FORMATS),
  events: z.array(z.string()),
  failures: z.int(),
  retryAt: z.string().optional(),
  lastResult: result.optional(),
  createdAt: z.string(),
});

export function webhookRoutes(app: App, context: Context): void {
  const allowedHosts = context.config.outboundAllow;
  app.get(
    "/api/v1/webhooks",
    {
      config,
      schema: {
        operationId: "listWebhooks",
        summary: "The project's webhooks, each with its last result",
        response: { 200: schemas.listOfAll(webhook) },
      },
    },
    async (request) => schemas.all(await tenantOf(context, request).read(listWebhooks)),
  );
  app.post(
    "/api/v1/webhooks",
    {
      config,
      schema: {
        operationId: "createWebhook",
        summary: "Have events sent to an address from now on",
        querystring: keyQuery,
        body: newWebhook,
        response: { 201: z.object({ id: z.string(), secret: z.string().describe("Shown this once") }) },
      },
    },
    async (request, reply) =>
      reply.status(201).send(await writeOnce(context, request, (tx) => createWebhook(tx, request.body, allowedHosts))),
  );
  app.post(
    "/api/v1/webhooks/:id/test",
    {
      config,
      schema: {
        operationId: "testWebhook",
        summary: "Send a test message, and say how it went",
        params: schemas.idParameter,
        response: { 200: result },
      },
    },
    (request, reply) => {
      const sender = { publicUrl: context.publicUrl(), allowedHosts, signal: context.stopSignals.for(reply.raw) };
      return sendTest(tenantOf(context, request), request.params.id, sender);
    },
  );
  app.delete(
    "/api/v1/webhooks/:id",
    {
      config,
      schema: {
        operationId: "deleteWebhook",
        summary: "Delete a webhook",
        querystring: keyQuery,
        params: schemas.idParameter,
        response: { 200: schemas.confirmation },
      },
    },
    async (request) => {
      const { id } = request.params;
      await writeOnce(context, request, (tx) => deleteWebhook(tx, id));
      return { id, message: "Deleted the webhook" };
    },
  );
}
