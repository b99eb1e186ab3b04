import type { FastifyRequest } from "fastify";
import { Refusal } from "../../base/errors.js";
import { MIB } from "../../base/limits.js";
import type { App } from "../context.js";

export class BodyTooLarge extends Refusal {
  constructor(limit: number) {
    super(
      "limit_exceeded",
      `The request body is over this route's limit of ${limit < MIB ? `${limit / 1024} KiB` : `${limit / MIB} MiB`}. Send less at once; ` +
        "a large document goes by PUT /api/v1/workspace/files/<path> or `specyard push`.",
      { limit },
    );
  }
}

/** After a refusal the stream is paused, and begins with the body's first bytes again. */
export function readBytes({ raw, headers, routeOptions, inFlight }: FastifyRequest): Promise<Buffer> {
  const announced = Number(headers["content-length"] ?? 0);
  const limit = routeOptions.bodyLimit;
  if (announced > limit) return Promise.reject(new BodyTooLarge(limit));
  return new Promise((resolve, reject) => {
    let body = Buffer.allocUnsafe(announced);
    let size = 0;
    function take(chunk: Buffer): void {
      try {
        if (size + chunk.length > body.length) makeRoom(size + chunk.length);
        size += chunk.copy(body, size);
      } catch (refusal) {
        raw.pause().off("data", take);
        raw.unshift(Buffer.concat([body.subarray(0, Math.min(size, 4096)), chunk]));
        reject(refusal);
      }
    }
    /** Only a body that announced no length needs it. */
    function makeRoom(needed: number): void {
      if (needed > limit) throw new BodyTooLarge(limit);
      const room = Math.min(2 * needed, limit);
      inFlight?.growTo(room);
      const larger = Buffer.allocUnsafe(room);
      body.copy(larger, 0, 0, size);
      body = larger;
    }
    const brokeOff = (): void => reject(new Refusal("invalid_arguments", "The request broke off. Send it again."));
    raw.on("data", take).on("error", brokeOff);
    raw.once("end", () => {
      resolve(body.subarray(0, size));
      // The request outlives its body's use.
      raw.off("data", take).off("error", brokeOff);
    });
  });
}

/** The routes that `addRoutes` adds get their body as bytes, from `takeBytes`. */
export function withRawBodies(app: App, addRoutes: (scope: App) => void): void {
  app.register(async (scope: App) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser("*", (request: FastifyRequest) => readBytes(request));
    addRoutes(scope);
  });
}

/** It can be taken once, so that a large body can be freed before its call ends. */
export function takeBytes(request: FastifyRequest): Buffer {
  const { body } = request;
  request.body = undefined;
  return Buffer.isBuffer(body) ? body : Buffer.alloc(0);
}
