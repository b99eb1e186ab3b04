import rateLimit from "@fastify/rate-limit";
import type { FastifyReply, FastifyRequest } from "fastify";
import { tooBusy } from "../errors.js";
import { MIB } from "../limits.js";
import { type App, type Context, callerOf } from "./context.js";

const MINUTE_MS = 60_000;
const FAILURES_A_MINUTE = 30;
/** Bodies are held in memory while their call waits its turn. */
const BODY_BYTES_PER_PROJECT = 192 * MIB;
const SMALL_BODY_BYTES = 64 * 1024;

export interface Throttle {
  /** Throws once an address has failed to authenticate too often. */
  countFailure(request: FastifyRequest): Promise<void>;
  /** Throws once a project has sent too many requests, or too many large ones at once. */
  admit(request: FastifyRequest, reply: FastifyReply): Promise<void>;
}

export async function createThrottle(app: App, { config }: Context): Promise<Throttle> {
  await app.register(rateLimit, { global: false });
  const limiter = (max: number, keyGenerator: (request: FastifyRequest) => string, message: string) => {
    const count = app.createRateLimit({ max, timeWindow: MINUTE_MS, keyGenerator });
    return async (request: FastifyRequest): Promise<void> => {
      const state = await count(request);
      if (state.isAllowed || !state.isExceeded) return;
      throw tooBusy(`${message} Try again in ${state.ttlInSeconds} s.`, state.ttlInSeconds);
    };
  };
  const countRequest = limiter(
    config.rateLimit,
    (request) => callerOf(request).projectId,
    `This project is over its rate limit of ${config.rateLimit} requests a minute (SPECYARD_RATE_LIMIT).`,
  );

  const bytesHeld = new Map<string, number>();
  function hold(projectId: string, bytes: number): void {
    const held = (bytesHeld.get(projectId) ?? 0) + bytes;
    if (held > BODY_BYTES_PER_PROJECT) {
      throw tooBusy(
        `This project is at its limit of ${BODY_BYTES_PER_PROJECT / MIB} MiB of requests at once. Try again shortly.`,
      );
    }
    if (held === 0) bytesHeld.delete(projectId);
    else bytesHeld.set(projectId, held);
  }

  return {
    countFailure: limiter(
      FAILURES_A_MINUTE,
      (request) => request.ip,
      `This address is over the limit of ${FAILURES_A_MINUTE} failed authentications a minute. Check the token.`,
    ),
    async admit(request, reply) {
      if (!request.caller) return;
      if (config.rateLimit > 0) await countRequest(request);
      const { projectId } = request.caller;
      // A body of unknown length gets a nominal weight, so that small chunked calls are not taken for large ones.
      const announced = request.headers["transfer-encoding"] ? MIB : Number(request.headers["content-length"] ?? 0);
      const bytes = Math.min(announced, request.routeOptions.bodyLimit);
      if (bytes <= SMALL_BODY_BYTES || reply.raw.closed) return;
      hold(projectId, bytes);
      reply.raw.once("close", () => hold(projectId, -bytes));
    },
  };
}
