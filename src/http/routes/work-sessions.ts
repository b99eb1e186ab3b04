import { z } from "zod";
import { issueSessionToken, renewLease } from "../../domain/work/supervise-session.js";
import { type App, type Context, tenantOf } from "../context.js";
import { storableId } from "./schemas.js";

const body = z.strictObject({ ticketId: storableId, sessionId: storableId });
const renewed = z.object({ leaseExpiresAt: z.string() });

/** For a program that holds a ticket on an agent's behalf. They are not tools, so no model is shown a token. */
export function workSessionRoutes(app: App, context: Context): void {
  app.post(
    "/api/v1/work-sessions/renew",
    {
      config: { access: "write" },
      schema: {
        operationId: "renewLease",
        summary: "Renew a session's lease, and record nothing",
        body,
        response: { 200: renewed },
      },
    },
    (request) => tenantOf(context, request).write((tx) => renewLease(tx, request.body)),
  );
  app.post(
    "/api/v1/work-sessions/token",
    {
      config: { access: "write" },
      schema: {
        operationId: "createSessionToken",
        summary: "Make a token for an agent, which ends with this session and cannot claim, complete or merge",
        body,
        response: { 201: renewed.extend({ token: z.string() }) },
      },
    },
    async (request, reply) =>
      reply.status(201).send(await tenantOf(context, request).write((tx) => issueSessionToken(tx, request.body))),
  );
}
