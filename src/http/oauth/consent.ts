// What the board calls: to show and answer a client's request, and to manage the clients that are connected.
import type { FastifyRequest } from "fastify";
import { z } from "zod";
import { Refusal } from "../../base/errors.js";
import { CLIENT_ROLES } from "../../base/vocabulary.js";
import { Clients } from "../../domain/oauth/clients.js";
import { listConnections, revokeConnection } from "../../domain/oauth/connections.js";
import { type AuthorizationRequest, readAuthorizationRequest } from "../../domain/oauth/consent.js";
import { type App, type Context, callerOf, tenantOf } from "../context.js";
import * as schemas from "../routes/schemas.js";
import { issuerOf } from "./discovery.js";

const config = { access: "read" } as const;

/** The query string of /oauth/authorize. */
const query = z.string().max(8000);

const connection = z.object({
  id: z.string(),
  clientName: z.string().describe("What the client calls itself. It is not verified."),
  returnsTo: z.string(),
  actsFor: z.string(),
  role: z.enum(CLIENT_ROLES),
  lastUsedAt: z.string().optional(),
  createdAt: z.string(),
});

export function consentRoutes(app: App, context: Context): void {
  const clients = new Clients(context.database, context.config.outboundAllow);

  function read(request: FastifyRequest, asked: string): Promise<AuthorizationRequest> {
    if (callerOf(request).credential?.kind !== "sign-in") {
      throw new Refusal("forbidden", "Only someone who is signed in to the board can connect a client.");
    }
    return readAuthorizationRequest(asked, clients, issuerOf(context.config, request));
  }

  app.get(
    "/api/v1/consent",
    { config, schema: { hide: true, querystring: z.object({ query }) } },
    async (request) => (await read(request, request.query.query)).question,
  );
  app.post(
    "/api/v1/consent",
    { config, schema: { hide: true, body: z.strictObject({ query, allow: z.boolean() }) } },
    async (request) => {
      const { answer } = await read(request, request.body.query);
      return { redirectTo: await answer(tenantOf(context, request), request.body.allow) };
    },
  );
  app.get(
    "/api/v1/connections",
    {
      config,
      schema: {
        operationId: "listConnections",
        summary: "The clients connected by OAuth: all for an admin, and otherwise the caller's own",
        response: { 200: schemas.listOfAll(connection) },
      },
    },
    async (request) => schemas.all(await tenantOf(context, request).read(listConnections)),
  );
  app.delete(
    "/api/v1/connections/:id",
    {
      config,
      schema: {
        operationId: "revokeConnection",
        summary: "Revoke a connected client",
        params: schemas.idParameter,
        response: { 200: schemas.confirmation },
      },
    },
    async (request) => {
      const { id } = request.params;
      await tenantOf(context, request).write((tx) => revokeConnection(tx, id));
      context.authenticator.forget();
      return { id, message: "Revoked the client" };
    },
  );
}
