import type { FastifyRequest } from "fastify";
import { beyondSession } from "../tools/session-token.js";

/** Any other route is closed to a session's token, and so is each that is added later. */
const OPEN_ROUTES = new Set([
  "POST /api/v1/tools/:name",
  "GET /api/v1/workspace/files/*",
  "GET /api/v1/project",
  "GET /api/v1/session",
  "GET /api/v1/events",
]);

export async function confineSessionToken({ caller, method, routeOptions }: FastifyRequest): Promise<void> {
  const { url = "" } = routeOptions;
  if (!caller?.session || /^\/mcp(\/|$)/.test(url) || OPEN_ROUTES.has(`${method} ${url}`)) return;
  throw beyondSession(caller.session, "use this route");
}
