import { z } from "zod";
import { configureProject } from "../../domain/documents/configure-project.js";
import { eventsAfter } from "../../domain/events/read-events.js";
import { listAccess, revokeAccess } from "../../domain/oauth/access-list.js";
import { getProject } from "../../domain/projects/project.js";
import { settingsSchema } from "../../domain/projects/settings.js";
import { issueToken } from "../../domain/projects/tokens.js";
import { listRepositories } from "../../domain/reports/repositories.js";
import { type App, type Context, tenantOf } from "../context.js";
import { keyQuery, writeOnce } from "../write-once.js";
import * as schemas from "./schemas.js";

const event = z.object({
  id: z.int(),
  type: z.string(),
  actor: z.string(),
  actorId: z.string().optional(),
  via: z.string().optional().describe("`token`, `board`, or `client: ` and the name that an OAuth client gave itself"),
  summary: z.string(),
  data: z.looseObject({}),
  entityId: z.string().optional(),
  specificationId: z.string().optional(),
  epicId: z.string().optional(),
  createdAt: z.string(),
});

const count = z.int();
const repository = z.object({ name: z.string(), specifications: count, tickets: count, open: count, merging: count });

/** A project's own settings, repositories, tokens and event log. */
export function projectRoutes(app: App, context: Context): void {
  app.get(
    "/api/v1/project",
    {
      config: { access: "read" },
      schema: { operationId: "getProject", summary: "The token's project", response: { 200: schemas.project } },
    },
    (request) => tenantOf(context, request).read(getProject),
  );
  app.patch(
    "/api/v1/project",
    {
      config: { access: "admin" },
      schema: {
        operationId: "updateProject",
        summary: "Rename the project, or change some of its settings",
        querystring: keyQuery,
        body: z.strictObject({ name: schemas.name, settings: settingsSchema.partial() }).partial(),
        response: { 200: schemas.project },
      },
    },
    (request) => writeOnce(context, request, (tx) => configureProject(tx, request.body)),
  );
  app.get(
    "/api/v1/repositories",
    {
      config: { access: "read" },
      schema: {
        operationId: "listRepositories",
        summary: "The repositories that specifications and tickets name, and how many of each",
        response: { 200: schemas.listOfAll(repository) },
      },
    },
    async (request) => schemas.all(await tenantOf(context, request).read(listRepositories)),
  );
  app.get(
    "/api/v1/tokens",
    {
      config: { access: "admin" },
      schema: {
        operationId: "listTokens",
        summary: "The project's tokens, and its connected clients",
        response: { 200: schemas.listOfAll(schemas.listedToken) },
      },
    },
    async (request) => schemas.all(await tenantOf(context, request).read(listAccess)),
  );
  app.post(
    "/api/v1/tokens",
    {
      config: { access: "admin" },
      schema: {
        operationId: "createToken",
        summary: "Make a token",
        querystring: keyQuery,
        body: schemas.newToken,
        response: { 201: schemas.issuedToken },
      },
    },
    async (request, reply) =>
      reply.status(201).send(await writeOnce(context, request, (tx) => issueToken(tx, request.body))),
  );
  app.delete(
    "/api/v1/tokens/:id",
    {
      config: { access: "admin" },
      schema: {
        operationId: "revokeToken",
        summary: "Revoke a token or a connected client",
        querystring: keyQuery,
        params: schemas.idParameter,
        response: { 200: schemas.confirmation.extend(schemas.warned) },
      },
    },
    async (request) => {
      const { id } = request.params;
      const warned = await writeOnce(context, request, (tx) => revokeAccess(tx, id));
      context.authenticator.forget();
      return { id, message: "Revoked the token", ...warned };
    },
  );
  app.get(
    "/api/v1/events",
    {
      config: { access: "read" },
      schema: {
        operationId: "listEvents",
        summary: "The event log after a cursor, oldest first",
        querystring: z.object({
          after: schemas.queryNumber.default(0),
          limit: schemas.queryNumber.max(1000).default(200),
        }),
        response: { 200: z.object({ items: z.array(event), cursor: z.int(), latest: z.int() }) },
      },
    },
    (request) => tenantOf(context, request).read((tx) => eventsAfter(tx, request.query.after, request.query.limit)),
  );
}
