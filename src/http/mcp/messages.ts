import { Refusal } from "../../base/errors.js";
import { isObject, unwrapJson } from "../../tools/core/repair.js";
import { MalformedJson, parseJson } from "../bodies/json.js";

const MOST_IN_BATCH = 100;

export const ERROR_CODES = {
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  server: -32000,
};

export interface ToolArguments {
  name: string;
  arguments: unknown;
}

/** A body with its tool calls' arguments set apart, so that the protocol's checks never walk or copy them. */
export interface McpBody {
  /** One message, or a batch. */
  envelope: unknown;
  /** By the message's place in the batch. */
  calls: (ToolArguments | undefined)[];
}

export function parseMcpBody(bytes: Uint8Array): McpBody {
  const envelope = parseJson(bytes);
  if (envelope === undefined) throw new MalformedJson("it is empty");
  const messages: unknown[] = Array.isArray(envelope) ? envelope : [envelope];
  if (messages.length > MOST_IN_BATCH) {
    throw new Refusal("invalid_arguments", `A batch takes at most ${MOST_IN_BATCH} messages. Send it in parts.`, {
      rpcCode: ERROR_CODES.invalidRequest,
    });
  }
  return { envelope, calls: messages.map(takeArguments) };
}

/** Some clients send arguments as null or as a string, which the SDK would answer with a dump of its schema. */
function takeArguments(message: unknown): ToolArguments | undefined {
  if (!isObject(message) || !isObject(message.params)) return undefined;
  const { params } = message;
  const sent = unwrapJson(params.arguments) || {};
  const isCall = message.method === "tools/call" && typeof params.name === "string";
  if (params.arguments !== undefined) params.arguments = isCall ? {} : sent;
  return isCall ? { name: String(params.name), arguments: sent } : undefined;
}

export function rpcError(id: unknown, code: number, message: string): object {
  return { jsonrpc: "2.0", id, error: { code, message } };
}
