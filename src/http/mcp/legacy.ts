// The revisions up to 2025-11-25. The SDK's server, made anew for each stateless request, costs more than most calls.
import { isSpecType, LATEST_PROTOCOL_VERSION, SUPPORTED_PROTOCOL_VERSIONS } from "@modelcontextprotocol/server";
import { quoted } from "../../base/text.js";
import { isObject } from "../../tools/core/repair.js";
import { type Answers, CAPABILITIES, SERVER_INFO } from "./answers.js";
import { ERROR_CODES, rpcError } from "./messages.js";

type Method = (params: unknown, answers: Answers) => object | undefined;

/** Each answers nothing to parameters that are not its own. */
const METHODS = new Map<unknown, Method>(
  Object.entries<Method>({
    initialize: (params, { instructions }) =>
      isSpecType.InitializeRequestParams(params)
        ? {
            protocolVersion: agreeOn(params.protocolVersion),
            capabilities: CAPABILITIES,
            serverInfo: SERVER_INFO,
            instructions,
          }
        : undefined,
    ping: () => ({}),
    "tools/list": (_, answers) => answers.listTools(),
    "tools/call": (params, answers) =>
      isObject(params) && typeof params.name === "string" ? answers.callTool({ name: params.name }) : undefined,
    "prompts/list": (_, answers) => answers.listPrompts(),
    "prompts/get": (params, answers) =>
      isSpecType.GetPromptRequestParams(params) ? answers.getPrompt(params) : undefined,
  }),
);

function agreeOn(version: string): string {
  return SUPPORTED_PROTOCOL_VERSIONS.includes(version) ? version : LATEST_PROTOCOL_VERSION;
}

/** What is wrong with a request as a whole, if anything. */
export function legacyProblem(messages: unknown[], version: string | undefined): object | undefined {
  if (messages.some((message) => isObject(message) && message.method === "initialize")) {
    return messages.length > 1 ? rpcError(null, ERROR_CODES.invalidRequest, "Send initialize alone.") : undefined;
  }
  if (version === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(version)) return undefined;
  const supported = SUPPORTED_PROTOCOL_VERSIONS.join(", ");
  return rpcError(
    null,
    ERROR_CODES.server,
    `Unsupported protocol version ${quoted(version)}. Use one of: ${supported}.`,
  );
}

/** The response to a valid JSON-RPC message. A notification has none, and nor has a response. */
export async function answerLegacy(message: unknown, answers: Answers): Promise<object | undefined> {
  if (!isObject(message) || message.id === undefined || message.method === undefined) return undefined;
  const { id, method, params } = message;
  const serve = METHODS.get(method);
  if (!serve) return rpcError(id, ERROR_CODES.methodNotFound, "Method not found");
  try {
    const result = await serve(params, answers);
    return result
      ? { jsonrpc: "2.0", id, result }
      : rpcError(id, ERROR_CODES.invalidParams, `Invalid params for ${method}.`);
  } catch (error) {
    if (!(error instanceof Error && "code" in error && typeof error.code === "number")) throw error;
    return rpcError(id, error.code, error.message);
  }
}
