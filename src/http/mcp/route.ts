import { isLegacyRequest } from "@modelcontextprotocol/server";
import type { FastifyReply, FastifyRequest } from "fastify";
import { Refusal } from "../../base/errors.js";
import { isObject, unwrapJson } from "../../tools/core/repair.js";
import { TOOLSETS, type Toolset } from "../../tools/registry.js";
import { HOW_TO_AUTHENTICATE } from "../authenticate.js";
import type { App, Context } from "../context.js";
import { sendError } from "../errors.js";
import { MalformedJson } from "../json-body.js";
import { answersFor } from "./answers.js";
import { serveLegacy } from "./legacy.js";
import { serveModern } from "./modern.js";

const PARSE_ERROR = -32700;

type McpRoute = { Querystring: { toolsets?: string | string[] } };
type McpRequest = FastifyRequest<McpRoute>;

/** Unset means both halves, and so does naming both. */
function toolsetOf({ query }: McpRequest): Toolset | undefined {
  const names = [...new Set(String(query.toolsets ?? "").split(","))].filter(Boolean);
  const known = names.filter((name): name is Toolset => Object.hasOwn(TOOLSETS, name));
  if (known.length === names.length) return known.length === 1 ? known[0] : undefined;
  throw new Refusal("invalid_arguments", "In the URL, toolsets is backlog or diff. Leave it out for both.");
}

/** The transports see the protocol's own headers and no token. Every reply is JSON, whatever the client accepts. */
function webRequestOf({ headers }: FastifyRequest): Request {
  const own = Object.entries(headers).flatMap(([name, value]) =>
    name.startsWith("mcp-") ? [[name, String(value)]] : [],
  );
  return new Request("http://specyard/mcp", {
    method: "POST",
    headers: {
      ...Object.fromEntries(own),
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
    },
  });
}

/** Some clients send a call's arguments as null or as a string, which the SDKs answer with a dump of their schema. */
function repairArguments(body: unknown): void {
  if (!isObject(body) || !isObject(body.params) || body.params.arguments === undefined) return;
  body.params.arguments = unwrapJson(body.params.arguments) || {};
}

function sendMcpError(error: unknown, request: FastifyRequest, reply: FastifyReply): FastifyReply {
  if (!(error instanceof MalformedJson)) return sendError(error, request, reply);
  return reply.status(400).send({ jsonrpc: "2.0", id: null, error: { code: PARSE_ERROR, message: error.message } });
}

export function mcpRoutes(app: App, context: Context): void {
  async function serve(request: McpRequest, reply: FastifyReply): Promise<FastifyReply> {
    const { body } = request;
    if (body === undefined) throw new MalformedJson("it is empty");
    repairArguments(body);
    const [webRequest, answers] = [webRequestOf(request), answersFor(context, reply, toolsetOf(request))];
    const serveGeneration = (await isLegacyRequest(webRequest, body)) ? serveLegacy : serveModern;
    const response = await serveGeneration(webRequest, body, answers);
    // Through `reply`, so that the plugins' headers are kept.
    return reply
      .status(response.status)
      .headers(Object.fromEntries(response.headers))
      .send(await response.text());
  }

  for (const url of ["/mcp", "/mcp/:token"]) {
    app.post<McpRoute>(url, { config: { access: "read" }, schema: { hide: true }, errorHandler: sendMcpError }, serve);
    app.route({
      method: ["GET", "DELETE", "PUT", "PATCH"],
      url,
      schema: { hide: true },
      // Cursor gives up on any other answer to its GET.
      handler: (_, reply) =>
        reply
          .status(405)
          .header("allow", "POST")
          .send({
            error: { code: "invalid_arguments", message: "This MCP endpoint takes only POST; it opens no stream." },
          }),
    });
  }
  // A 401 sends clients to register for OAuth, and this is the last body that they print.
  app.post("/register", { schema: { hide: true } }, () => {
    throw new Refusal("not_found", HOW_TO_AUTHENTICATE);
  });
}
