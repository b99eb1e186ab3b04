// The revisions up to 2025-11-25.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import {
  CallToolRequestSchema,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { type Answers, CAPABILITIES, SERVER_INFO } from "./answers.js";

/** Shared, since making one for each request halves the calls a second. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

export async function serveLegacy(request: Request, parsedBody: unknown, answers: Answers): Promise<Response> {
  const server = new Server(SERVER_INFO, {
    capabilities: CAPABILITIES,
    instructions: answers.instructions,
    jsonSchemaValidator,
  });
  server.setRequestHandler(ListToolsRequestSchema, answers.listTools);
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => answers.callTool(params));
  server.setRequestHandler(ListPromptsRequestSchema, answers.listPrompts);
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => answers.getPrompt(params));
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  return transport.handleRequest(request, { parsedBody });
}
