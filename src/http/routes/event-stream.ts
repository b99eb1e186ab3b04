import { once } from "node:events";
import { PassThrough } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { z } from "zod";
import type { Tenant } from "../../domain/core/tenant.js";
import { eventsAfter } from "../../domain/events/read-events.js";
import { requireCredential } from "../../domain/projects/credentials.js";
import type { App, Context } from "../context.js";
import { tenantOf } from "../context.js";
import { refusalFor } from "../errors.js";
import { queryNumber } from "./schemas.js";

const EVENTS_AT_ONCE = 200;
/** Proxies close a connection that is silent for a minute. */
const KEEP_ALIVE_MS = 15_000;
/** So that a busy project costs each of its streams at most twenty reads a second. */
const REST_MS = 50;

/** Writes the log from `cursor` on, and then each new event, until the signal fires or the credential ends. */
async function follow(
  context: Context,
  tenant: Tenant,
  cursor: number,
  stream: PassThrough,
  signal: AbortSignal,
): Promise<void> {
  let news = new AbortController();
  const wake = (): void => news.abort();
  const unsubscribe = context.database.changes.subscribe(tenant.caller.projectId, wake);
  signal.addEventListener("abort", wake);
  try {
    for (let after = cursor; !signal.aborted; ) {
      news = new AbortController();
      const from = after;
      const [feed] = await tenant.read((tx) =>
        Promise.all([eventsAfter(tx, from, EVENTS_AT_ONCE), requireCredential(tx)]),
      );
      const frames = feed.items.map((event) => `id: ${event.id}\ndata: ${JSON.stringify(event)}\n\n`);
      if (!stream.write(frames.join("") || ":\n\n")) await once(stream, "drain", { signal });
      after = feed.cursor;
      if (after < feed.latest) continue;
      await setTimeout(REST_MS);
      // Rejected when there is news, which is what it waits for.
      await Promise.allSettled([setTimeout(KEEP_ALIVE_MS, undefined, { signal: news.signal })]);
    }
  } finally {
    unsubscribe();
  }
}

export function eventStreamRoute(app: App, context: Context): void {
  app.get(
    "/api/v1/events/stream",
    {
      config: { access: "read" },
      exposeHeadRoute: false,
      schema: {
        operationId: "streamEvents",
        summary: "The event log after a cursor, and then each new event, as server-sent events",
        querystring: z.object({ after: queryNumber.default(0) }),
        headers: z.looseObject({ "last-event-id": queryNumber.optional() }),
      },
    },
    (request, reply) => {
      const stream = new PassThrough();
      const signal = context.stopSignals.for(reply.raw);
      const cursor = request.headers["last-event-id"] ?? request.query.after;
      // The client connects again, and is then told what is wrong.
      void follow(context, tenantOf(context, request), cursor, stream, signal)
        .catch((error) => signal.aborted || refusalFor(error, request))
        .finally(() => (signal.aborted && stream.writableNeedDrain ? reply.raw.destroy() : stream.end()));
      return reply
        .type("text/event-stream")
        .headers({ "cache-control": "no-store", "x-accel-buffering": "no" })
        .send(stream);
    },
  );
}
