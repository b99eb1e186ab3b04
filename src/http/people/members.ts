import { z } from "zod";
import { MEMBER_ROLES } from "../../base/vocabulary.js";
import { addMember, listMembers, removeMember, setMemberRole } from "../../domain/projects/members.js";
import { type App, type Context, tenantOf } from "../context.js";
import * as schemas from "../routes/schemas.js";
import { keyQuery, writeOnce } from "../write-once.js";

const config = { access: "admin" } as const;

const role = z.enum(MEMBER_ROLES);
const email = z
  .string()
  .trim()
  .max(254)
  .regex(z.regexes.email, "must be one email address, such as ana@example.com")
  .toLowerCase();
const member = z.object({ id: z.string(), email: z.string(), role, hasSignedIn: z.boolean(), createdAt: z.string() });

const NO_PROVIDER =
  "They cannot sign in yet, since this server has no identity provider. Its operator sets SPECYARD_OIDC_ISSUER.";

export function memberRoutes(app: App, context: Context): void {
  app.get(
    "/api/v1/members",
    {
      config,
      schema: {
        operationId: "listMembers",
        summary: "The project's members",
        response: { 200: schemas.listOfAll(member) },
      },
    },
    async (request) => schemas.all(await tenantOf(context, request).read(listMembers)),
  );
  app.post(
    "/api/v1/members",
    {
      config,
      schema: {
        operationId: "addMember",
        summary: "Add a person, by the email that the identity provider has verified",
        querystring: keyQuery,
        body: z.strictObject({ email, role }),
        response: {
          201: member.extend({ warning: z.string().optional().describe("Set when nobody can sign in yet") }),
        },
      },
    },
    async (request, reply) => {
      const added = await writeOnce(context, request, (tx) => addMember(tx, request.body));
      return reply.status(201).send({ ...added, warning: context.config.oidc ? undefined : NO_PROVIDER });
    },
  );
  app.patch(
    "/api/v1/members/:id",
    {
      config,
      schema: {
        operationId: "updateMember",
        summary: "Change a member's role",
        querystring: keyQuery,
        params: schemas.idParameter,
        body: z.strictObject({ role }),
        response: { 200: member.extend(schemas.warned) },
      },
    },
    async (request) => {
      const changed = await writeOnce(context, request, (tx) =>
        setMemberRole(tx, request.params.id, request.body.role),
      );
      context.authenticator.forget();
      return changed;
    },
  );
  app.delete(
    "/api/v1/members/:id",
    {
      config,
      schema: {
        operationId: "removeMember",
        summary: "Remove a member, which ends their sign-ins and connected clients for this project",
        querystring: keyQuery,
        params: schemas.idParameter,
        response: { 200: schemas.confirmation.extend(schemas.warned) },
      },
    },
    async (request) => {
      const { id } = request.params;
      const warned = await writeOnce(context, request, (tx) => removeMember(tx, id));
      context.authenticator.forget();
      return { id, message: "Removed the member", ...warned };
    },
  );
}
