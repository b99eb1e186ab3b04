import type { FastifyRequest } from "fastify";
import { validatorCompiler } from "fastify-type-provider-zod";
import { z } from "zod";
import { BULKY_BYTES, Bulky } from "../../base/bulky.js";
import { path } from "../../base/fields.js";
import { sha256 } from "../../base/ids.js";
import { LIMITS } from "../../base/limits.js";
import { idempotencyOf } from "../../domain/core/idempotency.js";
import { Tenant } from "../../domain/core/tenant.js";
import { readFile } from "../../domain/documents/read-file.js";
import { upload, uploadFile } from "../../domain/documents/upload.js";
import { keyFrom } from "../../tools/core/read-arguments.js";
import { takeBytes, withRawBodies } from "../bodies/bytes.js";
import { isLight } from "../bodies/json.js";
import { readUpload, uploadBody, uploadQuery } from "../bodies/upload-body.js";
import { type App, type Context, callerOf, tenantOf } from "../context.js";
import { sendDownload } from "../results.js";
import { queryNumber, storableId } from "./schemas.js";

const FILE = "/api/v1/workspace/files/*";

const params = z.object({ "*": path });
const uploaded = z.looseObject({ revision: z.int() });

export function workspaceRoutes(app: App, context: Context): void {
  const { readers } = context;

  /** `hash` is a function, so that a large body is hashed only for a caller who sent a key. */
  function writerOf(request: FastifyRequest, sentKey: string | undefined, hash: () => string): Tenant {
    const caller = callerOf(request);
    const key = keyFrom(sentKey);
    const idempotency =
      key === undefined ? undefined : idempotencyOf(caller, "workspace", { key, argumentsHash: hash() });
    return new Tenant(context, caller, idempotency);
  }

  async function storeMany(request: FastifyRequest, read: ReturnType<typeof readUpload>) {
    return {
      ...(await upload(
        writerOf(request, read.idempotencyKey, () => read.argumentsHash),
        read.args,
      )),
    };
  }

  function write(request: FastifyRequest, file: string, query: z.output<typeof uploadQuery>, content?: Buffer) {
    const { idempotencyKey, project: _, ...rest } = query;
    async function store() {
      const hash = (): string => sha256(JSON.stringify([file, rest, content && sha256(content)]));
      return { ...(await uploadFile(writerOf(request, idempotencyKey, hash), { ...rest, path: file, content })) };
    }
    return content && content.length > BULKY_BYTES ? readers.largeCall(callerOf(request).projectId, store) : store();
  }

  withRawBodies(app, (scope) => {
    scope.post(
      "/api/v1/workspace/revisions",
      {
        config: { access: "write" },
        bodyLimit: LIMITS.uploadBytes,
        // `readUpload` checks the body.
        validatorCompiler: (part) =>
          part.httpPart === "body" ? () => true : validatorCompiler({ ...part, schema: uploadQuery }),
        schema: {
          operationId: "uploadFiles",
          summary: "Store and delete many files as one revision, or with ticketId as one proposal",
          querystring: uploadQuery,
          body: uploadBody,
          response: { 200: uploaded },
        },
      },
      (request) => {
        const { projectId } = callerOf(request);
        const sent = () => ({ bytes: takeBytes(request), query: request.query });
        if (!Buffer.isBuffer(request.body) || isLight(request.body)) return storeMany(request, readUpload(sent()));
        return readers.largeCall(projectId, async () =>
          storeMany(request, await readers.run(projectId, "readUpload", sent)),
        );
      },
    );

    const writeSchema = { params, querystring: uploadQuery, response: { 200: uploaded.extend({ path: z.string() }) } };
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
      (request) => write(request, request.params["*"], request.query, takeBytes(request)),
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
          querystring: z.object({ revision: queryNumber.optional(), ticketId: storableId.optional() }),
        },
      },
      async (request, reply) => {
        const { bytes, size, revision } = await readFile(tenantOf(context, request), {
          ...request.query,
          path: request.params["*"],
        });
        // Never a type that a browser would run.
        reply.type("text/plain; charset=utf-8").headers({ "specyard-revision": revision, "content-length": size });
        if (bytes instanceof Bulky) await sendDownload(context, reply, () => bytes.bytes());
        else reply.send(bytes);
        return reply;
      },
    );
  });
}
