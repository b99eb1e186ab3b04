import type { IncomingMessage, ServerResponse } from "node:http";
import type { FastifyBaseLogger, FastifyInstance, FastifyRequest, RawServerDefault } from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import type { ServerConfig } from "../base/config.js";
import { present } from "../base/errors.js";
import type { FairQueue } from "../base/fair-queue.js";
import type { Role } from "../base/vocabulary.js";
import type { Caller } from "../domain/core/caller.js";
import { type Services, Tenant } from "../domain/core/tenant.js";
import type { Authenticator } from "../domain/projects/authenticator.js";
import type { InFlight } from "./admission.js";
import type { Metrics } from "./metrics.js";
import type { Readers } from "./reader/readers.js";
import type { StopSignals } from "./stop-signals.js";

export type App = FastifyInstance<
  RawServerDefault,
  IncomingMessage,
  ServerResponse,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/** What every route can reach. */
export interface Context extends Services {
  config: ServerConfig;
  operatorToken: string;
  authenticator: Authenticator;
  metrics: Metrics;
  stopSignals: StopSignals;
  readers: Readers;
  downloads: FairQueue;
  /** A function, since with PORT=0 the address is known only once the server listens. */
  publicUrl(): string;
}

declare module "fastify" {
  interface FastifyContextConfig {
    /** Who may call the route: the operator, or a project token of at least this role. Unset means anyone. */
    access?: Role | "operator";
  }
  interface FastifyRequest {
    caller: Caller | null;
    /** Set with the caller. */
    inFlight: InFlight | null;
  }
}

/** On a route that has a role as its `access`. */
export function callerOf(request: FastifyRequest): Caller {
  return present(request.caller);
}

export function tenantOf(context: Context, request: FastifyRequest): Tenant {
  return new Tenant(context, callerOf(request));
}
