import type { FastifyRequest } from "fastify";
import { z } from "zod";
import { listOf, path, wholeNumber } from "../../base/fields.js";
import { sha256 } from "../../base/ids.js";
import { LIMITS } from "../../base/limits.js";
import { idempotencyOf } from "../../domain/core/idempotency.js";
import { Tenant } from "../../domain/core/tenant.js";
import { readFile } from "../../domain/documents/read-file.js";
import { upload, uploadFile } from "../../domain/documents/upload.js";
import { keyFrom } from "../../tools/core/read-arguments.js";
import { type App, type Context, callerOf, tenantOf } from "../context.js";
import { queryNumber, storableId } from "./schemas.js";

const FILE = "/api/v1/workspace/files/*";

const params = z.object({ "*": path });
const proposal = {
  ticketId: storableId.optional(),
  sessionId: storableId.optional(),
  idempotencyKey: z.string().optional(),
};
// Strict, since a misspelt ticketId would turn a proposal into a direct upload.
const writeQuery = z.strictObject({ ...proposal, baseRevision: queryNumber.optional() });
const uploaded = z.looseObject({ revision: z.int() });

const manyFiles = z.strictObject({
  files: listOf(z.strictObject({ path, content: z.string() }), LIMITS.workspaceFiles).optional(),
  deletions: listOf(path, LIMITS.workspaceFiles).optional(),
  ...proposal,
  baseRevision: wholeNumber.optional(),
});

export function workspaceRoutes(app: App, context: Context): void {
  /** `identity` is a function, so that a large body is hashed only for a caller who sent a key. */
  function writerOf(request: FastifyRequest, key: string | undefined, identity: () => unknown): Tenant {
    const [caller, checked] = [callerOf(request), keyFrom(key)];
    return new Tenant(
      context,
      caller,
      checked === undefined ? undefined : idempotencyOf(caller, "workspace", checked, identity()),
    );
  }

  app.post(
    "/api/v1/workspace/revisions",
    {
      config: { access: "write" },
      bodyLimit: LIMITS.uploadBytes,
      schema: {
        operationId: "uploadFiles",
        summary: "Store and delete many files as one revision, or with ticketId as one proposal",
        querystring: writeQuery,
        body: manyFiles,
        response: { 200: uploaded },
      },
    },
    async (request) => {
      const { idempotencyKey, ...args } = { ...request.query, ...request.body };
      return {
        ...(await upload(
          writerOf(request, idempotencyKey, () => args),
          args,
        )),
      };
    },
  );

  app.register(async (scope: App) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser("*", { parseAs: "buffer" }, async (_request: unknown, body: Buffer) => body);

    async function write(request: FastifyRequest, file: string, query: z.output<typeof writeQuery>, content?: Buffer) {
      const { idempotencyKey, ...rest } = query;
      const tenant = writerOf(request, idempotencyKey, () => [file, rest, content && sha256(content)]);
      return { ...(await uploadFile(tenant, { ...rest, path: file, content })) };
    }

    const writeSchema = { params, querystring: writeQuery, response: { 200: uploaded.extend({ path: z.string() }) } };
    scope.put(
      FILE,
      {
        config: { access: "write" },
        bodyLimit: LIMITS.documentBytes,
        schema: {
          operationId: "putFile",
          summary: "Store the body as a file, or with ticketId propose it",
          ...writeSchema,
        },
      },
      (request) =>
        write(
          request,
          request.params["*"],
          request.query,
          Buffer.isBuffer(request.body) ? request.body : Buffer.alloc(0),
        ),
    );
    scope.delete(
      FILE,
      {
        config: { access: "write" },
        schema: { operationId: "deleteFile", summary: "Delete a file, or propose that", ...writeSchema },
      },
      (request) => write(request, request.params["*"], request.query),
    );
    scope.get(
      FILE,
      {
        config: { access: "read" },
        schema: {
          operationId: "getFile",
          summary: "A file's bytes, now, at a revision, or as a ticket proposes them",
          params,
          querystring: z.object({ revision: queryNumber.optional(), ticketId: proposal.ticketId }),
        },
      },
      async (request, reply) => {
        const { bytes, revision } = await readFile(tenantOf(context, request), {
          ...request.query,
          path: request.params["*"],
        });
        // Never a type that a browser would run.
        return reply.type("text/plain; charset=utf-8").header("specyard-revision", revision).send(bytes);
      },
    );
  });
}
