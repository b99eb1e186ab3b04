import type { FastifyRequest } from "fastify";
import { z } from "zod";
import { CLIENT_NAMES, clientSetups } from "../../base/clients.js";
import { ROLES } from "../../base/vocabulary.js";
import { getProject } from "../../domain/projects/project.js";
import { SIGN_IN_SECONDS, signInWithToken, signOut } from "../../domain/projects/sign-ins.js";
import { type App, type Context, callerOf, tenantOf } from "../context.js";
import { signInCookie } from "../cookies.js";
import * as schemas from "./schemas.js";

const signedIn = z.object({
  project: schemas.project,
  token: z.object({ id: z.string(), name: z.string(), role: z.enum(ROLES) }),
  publicUrl: z.string(),
  clients: z.array(
    z.object({
      name: z.enum(CLIENT_NAMES),
      title: z.string(),
      file: z.string(),
      content: z.string(),
      tokenAdvice: z.string(),
    }),
  ),
});

export type SignedIn = z.infer<typeof signedIn>;

/** The board trades a token for a cookie that scripts cannot read. */
export function signInRoutes(app: App, context: Context): void {
  const options = { config: { access: "read" } } as const;
  const cookie = signInCookie(context.config);

  async function describe(request: FastifyRequest): Promise<SignedIn> {
    const { principal, role } = callerOf(request);
    const { id, name } = principal;
    const project = await tenantOf(context, request).read(getProject);
    const publicUrl = context.publicUrl();
    return { project, token: { id, name, role }, publicUrl, clients: clientSetups(publicUrl) };
  }

  app.get(
    "/api/v1/session",
    {
      ...options,
      schema: {
        operationId: "getSession",
        summary: "Who is calling, and how clients connect",
        response: { 200: signedIn },
      },
    },
    describe,
  );
  app.post(
    "/api/v1/session",
    {
      ...options,
      schema: { operationId: "signIn", summary: "Trade the bearer token for a cookie", response: { 200: signedIn } },
    },
    async (request, reply) => {
      cookie.write(reply, await signInWithToken(context.database, callerOf(request)), SIGN_IN_SECONDS);
      return describe(request);
    },
  );
  app.delete(
    "/api/v1/session",
    // It takes no role, since a person may have no project left.
    {
      schema: { operationId: "signOut", summary: "End the cookie's session", response: { 200: z.object({}) } },
    },
    async (request, reply) => {
      await signOut(context.database, cookie.read(request) ?? "");
      context.authenticator.forget();
      cookie.write(reply, "", 0);
      return {};
    },
  );
}
