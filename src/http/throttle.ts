import rateLimit from "@fastify/rate-limit";
import type { FastifyReply, FastifyRequest } from "fastify";
import { tooBusy } from "../base/errors.js";
import { MIB } from "../base/limits.js";
import { Admission } from "./admission.js";
import { type App, type Context, callerOf } from "./context.js";

const MINUTE_MS = 60_000;
const FAILURES_A_MINUTE = 30;

export interface Throttle {
  /** Throws once an address has failed to authenticate too often. */
  countFailure(request: FastifyRequest): Promise<void>;
  /** Throws once a project has sent too many requests, or too much at once. */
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

  const admission = new Admission();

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
      if (reply.raw.closed) return;
      reply.raw.once("close", admission.enter(projectId, Math.min(announced, request.routeOptions.bodyLimit)));
    },
  };
}
