import { classifyInboundRequest } from "@modelcontextprotocol/server";
import type { FastifyReply, FastifyRequest } from "fastify";
import { LIMITS } from "../../base/limits.js";
import { ReadAhead } from "../../tools/read-ahead.js";
import { toolsetFrom } from "../../tools/registry.js";
import { takeBytes, withRawBodies } from "../bodies/bytes.js";
import { isLight } from "../bodies/json.js";
import { type App, type Context, callerOf } from "../context.js";
import type { Throttle } from "../throttle.js";
import { type Answers, answersFor } from "./answers.js";
import { Cancellations } from "./cancellations.js";
import { answerLegacy, legacyProblem } from "./legacy.js";
import { parseMcpBody } from "./messages.js";
import { serveModern } from "./modern.js";
import { edgesOf, sendMcpError } from "./refusals.js";

type McpRoute = { Querystring: { toolsets?: string | string[] } };
type McpRequest = FastifyRequest<McpRoute>;

/** Whether it is valid JSON-RPC of a revision up to 2025-11-25. The newer handler words every other refusal. */
function isLegacy({ headers }: FastifyRequest, body: unknown): boolean {
  const [protocolVersionHeader, mcpMethodHeader, mcpNameHeader] = ["protocol-version", "method", "name"].map((name) =>
    headers[`mcp-${name}`]?.toString(),
  );
  const route = classifyInboundRequest({
    httpMethod: "POST",
    protocolVersionHeader,
    mcpMethodHeader,
    mcpNameHeader,
    body,
  });
  return route.kind === "legacy";
}

export function mcpRoutes(app: App, context: Context, throttle: Throttle): void {
  const { readers } = context;
  const cancellations = new Cancellations(context.stopSignals);

  /** `toolArguments` are those of each message, by its place in the batch. */
  async function answer(
    request: McpRequest,
    reply: FastifyReply,
    envelope: unknown,
    toolArguments: unknown[],
  ): Promise<void> {
    const shared = answersFor(context, reply, toolsetFrom(String(request.query.toolsets ?? "")));
    const answersTo = (place: number): Answers => ({
      ...shared,
      callTool: ({ name }) => shared.callTool({ name, arguments: toolArguments[place] }),
    });
    if (!isLegacy(request, envelope)) return serveModern(reply, envelope, answersTo(0));

    const messages: unknown[] = Array.isArray(envelope) ? envelope : [envelope];
    const problem = legacyProblem(messages, request.headers["mcp-protocol-version"]?.toString());
    if (problem) return void reply.status(400).send(problem);
    if (messages.length > 1) await throttle.admitBatch(request, messages.length);
    cancellations.note(messages, reply);
    const answered = await Promise.all(messages.map((message, place) => answerLegacy(message, answersTo(place))));
    const responses = answered.filter((response) => response !== undefined);
    if (responses.length === 0) reply.status(202).send();
    else reply.type("application/json").send(JSON.stringify(responses.length === 1 ? responses[0] : responses));
  }

  function readAndAnswer(request: McpRequest, reply: FastifyReply, bytes: Buffer): Promise<void> {
    if (isLight(bytes)) {
      const { envelope, calls } = parseMcpBody(bytes);
      return answer(
        request,
        reply,
        envelope,
        calls.map((call) => call?.arguments),
      );
    }
    const { projectId, role } = callerOf(request);
    return readers.largeCall(projectId, async () => {
      const { envelope, intakes } = await readers.run(projectId, "readMcpBody", () => ({ bytes, role }));
      return answer(
        request,
        reply,
        envelope,
        intakes.map((intake) => new ReadAhead(intake)),
      );
    });
  }

  async function serve(request: McpRequest, reply: FastifyReply): Promise<FastifyReply> {
    const bytes = takeBytes(request);
    try {
      await readAndAnswer(request, reply, bytes);
      return reply;
    } catch (error) {
      return sendMcpError(error, reply, edgesOf(bytes));
    }
  }

  const options = {
    config: { access: "read" as const },
    bodyLimit: LIMITS.callBytes,
    schema: { hide: true },
    errorHandler: (error: unknown, _: FastifyRequest, reply: FastifyReply) => sendMcpError(error, reply),
  };
  for (const url of ["/mcp", "/mcp/:token"]) {
    withRawBodies(app, (scope) => scope.post<McpRoute>(url, options, serve));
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
}
