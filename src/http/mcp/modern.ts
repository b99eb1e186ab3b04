// The revision 2026-07-28.
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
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

export function serveModern(request: Request, parsedBody: unknown, answers: Answers): Promise<Response> {
  answersByRequest.set(request, answers);
  return handler.fetch(request, { parsedBody });
}
