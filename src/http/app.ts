import { getHeapStatistics } from "node:v8";
import cookie from "@fastify/cookie";
import underPressure from "@fastify/under-pressure";
import Fastify, { type FastifyBaseLogger, LogController } from "fastify";
import { serializerCompiler, validatorCompiler, type ZodTypeProvider } from "fastify-type-provider-zod";
import { nanoid } from "nanoid";
import { BULKY_BYTES } from "../base/bulky.js";
import { Refusal } from "../base/errors.js";
import { overloaded } from "./admission.js";
import { authenticate } from "./authenticate.js";
import { boardRoutes } from "./board.js";
import { readBodiesAsJson } from "./bodies/default-parser.js";
import type { App, Context } from "./context.js";
import { sendError } from "./errors.js";
import { deliveryRoute } from "./forges/route.js";
import { mcpRoutes } from "./mcp/route.js";
import { consentRoutes } from "./oauth/consent.js";
import { discoveryRoutes } from "./oauth/discovery.js";
import { oauthEndpoints } from "./oauth/endpoints.js";
import { originGuard } from "./origin.js";
import { accountRoutes } from "./people/account.js";
import { memberRoutes } from "./people/members.js";
import { providerRoutes } from "./people/provider-routes.js";
import { eventStreamRoute } from "./routes/event-stream.js";
import { forgeRoutes } from "./routes/forges.js";
import { healthRoutes } from "./routes/health.js";
import { importRoutes } from "./routes/imports.js";
import { openapiRoute } from "./routes/openapi.js";
import { operatorRoutes } from "./routes/operator.js";
import { projectRoutes } from "./routes/project.js";
import { signInRoutes } from "./routes/sign-in.js";
import { toolRoutes } from "./routes/tools.js";
import { transferRoutes } from "./routes/transfer.js";
import { webhookRoutes } from "./routes/webhooks.js";
import { workSessionRoutes } from "./routes/work-sessions.js";
import { workspaceRoutes } from "./routes/workspace.js";
import { securityHeaders } from "./security-headers.js";
import { confineSessionToken } from "./session-token.js";
import { createThrottle } from "./throttle.js";

const ROUTES = [
  toolRoutes,
  workspaceRoutes,
  workSessionRoutes,
  projectRoutes,
  eventStreamRoute,
  signInRoutes,
  providerRoutes,
  accountRoutes,
  memberRoutes,
  discoveryRoutes,
  consentRoutes,
  webhookRoutes,
  forgeRoutes,
  operatorRoutes,
  transferRoutes,
  importRoutes,
  healthRoutes,
];

/** The whole app, not yet listening. */
export async function buildApp(context: Context, log: FastifyBaseLogger): Promise<App> {
  const app = Fastify({
    // The error for a request that does not parse holds its raw bytes, token and all.
    loggerInstance: log.child({}, { redact: { paths: ["err.rawPacket"], remove: true } }),
    // Fastify's own lines hold the URL, and a URL may hold a token.
    logController: new LogController({ disableRequestLogging: true }),
    genReqId: () => `req_${nanoid(12)}`,
    bodyLimit: BULKY_BYTES,
    requestTimeout: 300_000,
    // One hop: what lies further out is the client's own word.
    trustProxy: context.config.trustProxy && ((_address: string, hop: number) => hop === 0),
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 1000 },
    return503OnClosing: false,
    frameworkErrors: (_error, request, reply) =>
      void sendError(
        new Refusal("invalid_arguments", "The URL is malformed. Percent-encode it as UTF-8."),
        request,
        reply,
      ),
  }).withTypeProvider<ZodTypeProvider>();
  app.setValidatorCompiler(validatorCompiler);
  app.setSerializerCompiler(serializerCompiler);
  app.setErrorHandler(sendError);
  app.decorateRequest("caller", null);
  app.decorateRequest("inFlight", null);
  readBodiesAsJson(app);

  app.addHook("onRequest", securityHeaders);
  await app.register(cookie, { hook: false });
  await shedLoad(app);
  const throttle = await createThrottle(app, context);
  app.addHook("onRequest", originGuard(context));
  app.addHook("onRequest", authenticate(context, throttle));
  app.addHook("onRequest", throttle.admit);
  app.addHook("onRequest", confineSessionToken);
  app.addHook("onResponse", async (request, reply) => {
    const route = `${request.method} ${request.routeOptions.url ?? "unknown"}`;
    const status = reply.statusCode;
    context.metrics.requests.inc({ route, status });
    request.log.debug(
      { route, status, project: request.caller?.projectId, ms: Math.round(reply.elapsedTime) },
      "Answered",
    );
  });

  await openapiRoute(app);
  mcpRoutes(app, context, throttle);
  deliveryRoute(app, context, throttle);
  oauthEndpoints(app, context, throttle);
  for (const addRoutes of ROUTES) addRoutes(app, context);
  await boardRoutes(app);
  return app;
}

/**
 * The last resort, when the bounds on requests in flight were not enough. Event-loop delay is no signal for this: one
 * project's large call raises it, and every project would be refused.
 */
async function shedLoad(app: App): Promise<void> {
  await app.register(underPressure, {
    maxHeapUsedBytes: 0.8 * getHeapStatistics().heap_size_limit,
    async pressureHandler(request) {
      if (request.routeOptions.config.access !== undefined) throw overloaded();
    },
  });
}
