import rateLimit from "@fastify/rate-limit";
import type { FastifyReply, FastifyRequest } from "fastify";
import { tooBusy } from "../base/errors.js";
import { Admission, LEAST_BYTES } from "./admission.js";
import { type App, type Context, callerOf } from "./context.js";

const MINUTE_MS = 60_000;
const FAILURES_A_MINUTE = 30;
const REGISTRATIONS_A_MINUTE = 30;

export interface Throttle {
  /** Throws once an address has failed to authenticate too often. */
  countFailure(request: FastifyRequest): Promise<void>;
  /** The same, for registering OAuth clients, which anyone may. */
  countRegistration(request: FastifyRequest): Promise<void>;
  /** Throws once a project has sent too many requests, or too much at once. */
  admit(request: FastifyRequest, reply: FastifyReply): Promise<void>;
  /** The same, for an admitted request that has turned out to hold several messages. */
  admitBatch(request: FastifyRequest, messages: number): Promise<void>;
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
    countRegistration: limiter(
      REGISTRATIONS_A_MINUTE,
      (request) => request.ip,
      `This address is over the limit of ${REGISTRATIONS_A_MINUTE} client registrations a minute.`,
    ),
    async admit(request, reply) {
      if (!request.caller) return;
      if (config.rateLimit > 0) await countRequest(request);
      const { projectId } = request.caller;
      const announced = Number(request.headers["content-length"] ?? 0);
      if (reply.raw.closed) return;
      request.inFlight = admission.enter(projectId, Math.min(announced, request.routeOptions.bodyLimit));
      reply.raw.once("close", request.inFlight.leave);
    },
    async admitBatch(request, messages) {
      request.inFlight?.growTo(messages * LEAST_BYTES);
      // The request itself has been counted.
      for (let counted = 1; counted < messages && config.rateLimit > 0; counted++) await countRequest(request);
    },
  };
}
