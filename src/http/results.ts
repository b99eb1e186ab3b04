// How a result leaves, so that neither its size nor a slow client costs the server much.
import { Readable } from "node:stream";
import type { FastifyReply } from "fastify";
import { BULKY_BYTES, bulkyFieldOf } from "../base/bulky.js";
import { tooBusy } from "../base/errors.js";
import { FairQueue } from "../base/fair-queue.js";
import { LIMITS } from "../base/limits.js";
import { type McpResult, toMcpResult } from "../tools/core/mcp-result.js";
import type { Reply } from "../tools/core/run-action.js";
import { type Context, callerOf } from "./context.js";
import { jsonPieces, weightOf } from "./json-pieces.js";

const STALLED_MS = 60_000;

/** Each download under way holds a few buffers. Those that wait hold none. */
export function downloadQueue(): FairQueue {
  return new FairQueue({
    slots: Number.POSITIVE_INFINITY,
    slotsPerProject: 4,
    waitingPerProject: 1000,
    whenFull: () => tooBusy("This project has too many downloads under way. Try again when one has ended.", 10),
  });
}

/** Ends when the content is sent or its client has gone. Awaiting `reply` would never end in the second case. */
export async function sendStream(reply: FastifyReply, open: () => Readable): Promise<void> {
  if (reply.raw.closed) return void reply.hijack();
  const content = open();
  reply.raw.setTimeout(STALLED_MS, () => reply.raw.destroy());
  reply.send(content);
  await new Promise<void>((closed) => content.once("close", closed));
}

export async function sendDownload({ downloads }: Context, reply: FastifyReply, open: () => Readable): Promise<void> {
  await downloads.run(callerOf(reply.request).projectId, () => sendStream(reply, open));
}

/** A whole result, as REST gives it. */
export async function sendJson(context: Context, reply: FastifyReply, { value, rest }: Reply): Promise<void> {
  const inPieces = (): Readable => Readable.from(jsonPieces(value), { objectMode: false });
  reply.type("application/json");
  const [, bulky] = bulkyFieldOf(value) ?? [];
  if (bulky) {
    reply.request.inFlight?.growTo(bulky.heldBytes);
    return sendDownload(context, reply, inPieces);
  }
  const weight = weightOf(value);
  // It stays on the heap until the client has read it. Only a read can be refused now, since a write is saved.
  if (rest === undefined) reply.request.inFlight?.growTo(Math.min(2 * weight, LIMITS.uploadBytes));
  if (weight > BULKY_BYTES) await sendStream(reply, inPieces);
  else reply.send(JSON.stringify(value));
}

/** A result cut to fit, as MCP gives it. */
export async function cutForMcp({ readers }: Context, projectId: string, reply: Reply): Promise<McpResult> {
  const found = bulkyFieldOf(reply.value);
  if (!found) return toMcpResult(reply);
  const [field, bulky] = found;
  return readers.run(projectId, "cutResult", async () => {
    const gzip: Uint8Array[] = [];
    for await (const slice of bulky.gzip()) gzip.push(slice);
    const value = Object.assign({}, reply.value, { [field]: null });
    return { reply: { ...reply, value }, field, kind: bulky.kind, gzip };
  });
}
