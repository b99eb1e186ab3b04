// The revision 2026-07-28.
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import type { FastifyReply, FastifyRequest } from "fastify";
import { present } from "../../base/errors.js";
import { type Answers, CAPABILITIES, SERVER_INFO } from "./answers.js";

const answersByRequest = new WeakMap<Request, Answers>();

const handler = createMcpHandler(
  ({ requestInfo }) => {
    const answers = present(answersByRequest.get(present(requestInfo)));
    const server = new Server(SERVER_INFO, { capabilities: CAPABILITIES, instructions: answers.instructions });
    server.setRequestHandler("tools/list", answers.listTools);
    server.setRequestHandler("tools/call", ({ params }) => answers.callTool(params));
    server.setRequestHandler("prompts/list", answers.listPrompts);
    server.setRequestHandler("prompts/get", ({ params }) => answers.getPrompt(params));
    return server;
  },
  // Nothing here ever changes or notifies, so every reply is plain JSON and no stream is held open.
  { legacy: "reject", maxSubscriptions: 0 },
);

/** The handler sees the protocol's own headers and no token. Every reply is JSON, whatever the client accepts. */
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

export async function serveModern(reply: FastifyReply, parsedBody: unknown, answers: Answers): Promise<void> {
  const request = webRequestOf(reply.request);
  answersByRequest.set(request, answers);
  const response = await handler.fetch(request, { parsedBody });
  // Through `reply`, so that the plugins' headers are kept.
  reply
    .status(response.status)
    .headers(Object.fromEntries(response.headers))
    .send(await response.text());
}
