// A person's own routes. They stand outside any project, so they take no role.
import type { FastifyRequest } from "fastify";
import { z } from "zod";
import { Refusal } from "../../base/errors.js";
import { MEMBER_ROLES } from "../../base/vocabulary.js";
import { createOwnProject, mayCreateProjects, membershipsOf, type Person } from "../../domain/projects/people.js";
import { personSignedIn } from "../../domain/projects/sign-ins.js";
import { keyFrom } from "../../tools/core/read-arguments.js";
import { signInSecretOf } from "../authenticate.js";
import type { App, Context } from "../context.js";
import * as schemas from "../routes/schemas.js";
import { keyQuery } from "../write-once.js";
import { START_PATH } from "./provider-routes.js";

const account = z.object({
  provider: z.object({ host: z.string(), signInUrl: z.string() }).optional(),
  person: z
    .object({
      email: z.string(),
      mayCreateProjects: z.boolean(),
      projects: z.array(z.object({ id: z.string(), name: z.string(), role: z.enum(MEMBER_ROLES) })),
    })
    .optional(),
});

export type Account = z.infer<typeof account>;

export function accountRoutes(app: App, context: Context): void {
  const { config, database } = context;

  async function personOf(request: FastifyRequest): Promise<Person | undefined> {
    const secret = signInSecretOf(config, request);
    return secret === undefined ? undefined : personSignedIn(database, secret);
  }

  app.get("/api/v1/account", { schema: { hide: true, response: { 200: account } } }, async (request) => {
    const person = await personOf(request);
    return {
      provider: config.oidc && { host: new URL(config.oidc.issuer).host, signInUrl: context.publicUrl() + START_PATH },
      person: person && {
        email: person.email,
        mayCreateProjects: mayCreateProjects(person, config.projectCreators),
        projects: await database.asOwner((db) => membershipsOf(db, person)),
      },
    };
  });
  app.post(
    "/api/v1/account/projects",
    {
      schema: {
        hide: true,
        querystring: keyQuery,
        body: z.strictObject({ name: schemas.name }),
        response: { 201: schemas.project },
      },
    },
    async (request, reply) => {
      const person = await personOf(request);
      if (!person)
        throw new Refusal("unauthorized", "Sign in through the team's identity provider to create a project.");
      const wanted = { ...request.body, key: keyFrom(request.query.idempotencyKey) };
      return reply.status(201).send(await createOwnProject(database, person, wanted, config.projectCreators));
    },
  );
}
