// VS Code puts its whole connection in error on any status of 300 or more. So a tool call that is throttled, too large
// or meets an outage is answered as a failed call, wherever its id can be read.
import type { Readable } from "node:stream";
import { SUPPORTED_PROTOCOL_VERSIONS } from "@modelcontextprotocol/server";
import type { FastifyReply, FastifyRequest } from "fastify";
import type { Refusal } from "../../base/errors.js";
import { toMcpError } from "../../tools/core/mcp-result.js";
import { isObject, unwrapJson } from "../../tools/core/repair.js";
import { refusalFor, sendError } from "../errors.js";
import { rpcError } from "./messages.js";

/** A body up to this size is parsed. Of a longer one, only this much of each end is kept. */
const EDGE_BYTES = 32 * 1024;
const MEMBER = String.raw`\s*"\w+"\s*:\s*(?:"(?:[^"\\]|\\.){0,200}"|-?\d+)\s*`;
const LEADING = new RegExp(String.raw`^\s*\{((?:${MEMBER},){0,5})`);
const TRAILING = new RegExp(String.raw`((?:,${MEMBER}){1,5})\}$`);

export interface Edges {
  head: Buffer;
  tail: Buffer;
}

export function edgesOf(bytes: Buffer): Edges {
  return { head: bytes.subarray(0, EDGE_BYTES), tail: bytes.subarray(-EDGE_BYTES) };
}

async function drain(body: Readable): Promise<Edges> {
  let head = Buffer.alloc(0);
  let tail = Buffer.alloc(0);
  for await (const chunk of body) {
    if (head.length < EDGE_BYTES) head = Buffer.concat([head, chunk.subarray(0, EDGE_BYTES - head.length)]);
    tail = Buffer.concat([tail, chunk.subarray(-EDGE_BYTES)]).subarray(-EDGE_BYTES);
  }
  return { head, tail };
}

/** The body, or as much of it as stands before and after `params`: clients put the id on either side. */
function outlineOf({ head, tail }: Edges): unknown {
  const whole = unwrapJson(head.toString());
  if (typeof whole === "object") return whole;
  const leading = LEADING.exec(head.toString())?.[1] ?? "";
  const trailing = TRAILING.exec(tail.toString().trimEnd().slice(-1000))?.[1] ?? "";
  return unwrapJson(`{${leading}"params":{}${trailing}}`);
}

function isToolCall(message: unknown): message is { id: string | number } {
  return isObject(message) && message.method === "tools/call" && ["string", "number"].includes(typeof message.id);
}

function failedCall(id: unknown, refusal: Refusal, { headers }: FastifyRequest): object {
  const version = headers["mcp-protocol-version"];
  const isModern = typeof version === "string" && !SUPPORTED_PROTOCOL_VERSIONS.includes(version);
  return { jsonrpc: "2.0", id, result: { ...toMcpError(refusal), ...(isModern && { resultType: "complete" }) } };
}

/** `edges` are given if the body has been read. */
export async function sendMcpError(error: unknown, reply: FastifyReply, edges?: Edges): Promise<FastifyReply> {
  const { request } = reply;
  const refusal = refusalFor(error, request);
  const { rpcCode, retryAfterSeconds } = refusal.details;
  if (typeof rpcCode === "number") return reply.status(400).send(rpcError(null, rpcCode, refusal.message));
  // Too many failed authentications is a limit too, and keeps its status.
  if (refusal.code === "unavailable" || (refusal.code === "limit_exceeded" && request.caller)) {
    const [read] = await Promise.allSettled([edges ?? drain(request.raw)]);
    const outline = read.status === "fulfilled" ? outlineOf(read.value) : undefined;
    const messages: unknown[] = Array.isArray(outline) ? outline : [outline];
    if (messages.length > 0 && messages.every(isToolCall)) {
      if (retryAfterSeconds) reply.header("retry-after", retryAfterSeconds);
      const responses = messages.map(({ id }) => failedCall(id, refusal, request));
      return reply.status(200).send(responses.length === 1 ? responses[0] : responses);
    }
  }
  return sendError(refusal, request, reply);
}
