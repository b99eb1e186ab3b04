import { z } from "zod";
import { Tenant } from "../../domain/core/tenant.js";
import { listAccess, revokeAccess } from "../../domain/oauth/access-list.js";
import { createProject, deleteProject, listProjects, operatorIn } from "../../domain/projects/operator.js";
import { issueToken } from "../../domain/projects/tokens.js";
import type { App, Context } from "../context.js";
import * as schemas from "./schemas.js";

const config = { access: "operator" } as const;

export const createdProject = z.object({
  project: schemas.project,
  tokens: z.object({ admin: z.string(), write: z.string() }),
});

export function operatorRoutes(app: App, context: Context): void {
  const { database } = context;
  const inProject = (id: string): Tenant => new Tenant(context, operatorIn(id));
  app.get(
    "/api/v1/projects",
    {
      config,
      schema: {
        operationId: "listProjects",
        summary: "Every project",
        response: { 200: schemas.listOfAll(schemas.project) },
      },
    },
    async () => schemas.all(await listProjects(database)),
  );
  app.post(
    "/api/v1/projects",
    {
      config,
      schema: {
        operationId: "createProject",
        summary: "Make a project, with an admin and a write token",
        body: z.strictObject({ name: schemas.name }),
        response: { 201: createdProject },
      },
    },
    async (request, reply) => reply.status(201).send(await createProject(database, request.body.name)),
  );
  app.delete(
    "/api/v1/projects/:id",
    {
      config,
      schema: {
        operationId: "deleteProject",
        summary: "Delete a project and all that it holds",
        params: schemas.idParameter,
        response: { 200: schemas.confirmation },
      },
    },
    async ({ params: { id } }) => {
      await deleteProject(database, id);
      context.authenticator.forget();
      return { id, message: "Deleted the project" };
    },
  );
  app.post(
    "/api/v1/projects/:id/tokens",
    {
      config,
      schema: {
        operationId: "createProjectToken",
        summary: "Make a token for a project",
        params: schemas.idParameter,
        body: schemas.newToken,
        response: { 201: schemas.issuedToken },
      },
    },
    async ({ params, body }, reply) =>
      reply.status(201).send(await inProject(params.id).write((tx) => issueToken(tx, body))),
  );
  app.get(
    "/api/v1/projects/:id/tokens",
    {
      config,
      schema: {
        operationId: "listProjectTokens",
        summary: "A project's tokens",
        params: schemas.idParameter,
        response: { 200: schemas.listOfAll(schemas.listedToken) },
      },
    },
    // As a write, which refuses an unknown project where a read would find no tokens.
    async ({ params }) => schemas.all(await inProject(params.id).write(listAccess)),
  );
  app.delete(
    "/api/v1/projects/:id/tokens/:tokenId",
    {
      config,
      schema: {
        operationId: "revokeProjectToken",
        summary: "Revoke a project's token",
        params: schemas.idParameter.extend({ tokenId: schemas.idParameter.shape.id }),
        response: { 200: schemas.confirmation.extend(schemas.warned) },
      },
    },
    async ({ params: { id, tokenId } }) => {
      const warned = await inProject(id).write((tx) => revokeAccess(tx, tokenId));
      context.authenticator.forget();
      return { id: tokenId, message: "Revoked the token", ...warned };
    },
  );
  app.get(
    "/metrics",
    { config, schema: { operationId: "getMetrics", summary: "Prometheus metrics" } },
    async (_, reply) => reply.type(context.metrics.registry.contentType).send(await context.metrics.registry.metrics()),
  );
}
