import { createReadStream } from "node:fs";
import { mkdtemp, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { FastifyReply } from "fastify";
import { z } from "zod";
import { Refusal, tooBusy } from "../../base/errors.js";
import { FairQueue } from "../../base/fair-queue.js";
import { exportProject } from "../../domain/transfer/export-project.js";
import { restoreProject } from "../../domain/transfer/restore-project.js";
import { type App, type Context, callerOf, tenantOf } from "../context.js";
import { sendStream } from "../results.js";
import { createdProject } from "./operator.js";
import * as schemas from "./schemas.js";

/** A file stands between the network and the database, so that no client sets the pace of a transaction. */
async function withSpoolFile<T>(use: (file: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "specyard-"));
  try {
    return await use(join(folder, "export.ndjson"));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function sendFile(reply: FastifyReply, file: string): Promise<void> {
  const { size } = await stat(file);
  reply
    .type("application/x-ndjson")
    .headers({ "content-length": size, "content-disposition": 'attachment; filename="specyard-export.ndjson"' });
  await sendStream(reply, () => createReadStream(file));
}

export function transferRoutes(app: App, context: Context): void {
  // Each download has a copy of its project on disk for as long as it lasts.
  const downloads = new FairQueue({
    slots: Number.POSITIVE_INFINITY,
    slotsPerProject: 2,
    waitingPerProject: 2,
    whenFull: () => tooBusy("This project has too many exports under way. Try again when one has ended.", 10),
  });
  // A restore holds one of the few connections that authentication uses too.
  const restores = new FairQueue({
    slots: 1,
    slotsPerProject: 1,
    waitingPerProject: 10,
    whenFull: () => tooBusy("Too many restores are waiting. Try again when one has ended.", 10),
  });

  app.get(
    "/api/v1/export",
    {
      config: { access: "admin" },
      exposeHeadRoute: false,
      schema: { operationId: "exportProject", summary: "One snapshot of the project, without its tokens" },
    },
    async (request, reply) => {
      await downloads.run(callerOf(request).projectId, () =>
        withSpoolFile(async (file) => {
          await tenantOf(context, request).read((tx) => exportProject(tx, file));
          await sendFile(reply, file);
        }),
      );
      return reply;
    },
  );

  app.register(async (scope: App) => {
    scope.removeAllContentTypeParsers();
    // The handler reads the body itself, as a stream.
    scope.addContentTypeParser("*", (_request, _body, done) => done(null));
    scope.post(
      "/api/v1/restore",
      {
        config: { access: "operator" },
        schema: {
          operationId: "restoreProject",
          summary: "Make a new project from the export in the body, all or nothing",
          querystring: z.strictObject({ name: schemas.name.optional() }),
          response: { 201: createdProject.extend({ rows: z.int() }) },
        },
      },
      async ({ raw, query }, reply) => {
        const restored = await withSpoolFile(async (file) => {
          await writeFile(file, raw).catch((error) => {
            throw raw.errored === error
              ? new Refusal("invalid_arguments", "The upload broke off. Send it again.")
              : error;
          });
          return restores.run("operator", () => restoreProject(context.database, file, query.name));
        });
        return reply.status(201).send(restored);
      },
    );
  });
}
