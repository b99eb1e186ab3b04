// What runs in a reader process: everything whose cost grows with a body or a result.
import { gunzipSync } from "node:zlib";
import type { Bulky } from "../../base/bulky.js";
import { LIMITS } from "../../base/limits.js";
import type { Role } from "../../base/vocabulary.js";
import { toMcpResult } from "../../tools/core/mcp-result.js";
import type { Reply } from "../../tools/core/run-action.js";
import { readAhead } from "../../tools/read-ahead.js";
import { hasMoreValues, isLight, parseJson, tooHeavy, tooManyValues } from "../bodies/json.js";
import { readUpload } from "../bodies/upload-body.js";
import { readDelivery } from "../forges/read-delivery.js";
import { parseMcpBody } from "../mcp/messages.js";

interface Sent {
  bytes: Uint8Array;
  role: Role;
}

function isLightValue(value: unknown): boolean {
  try {
    return isLight(Buffer.from(JSON.stringify(value)));
  } catch {
    // It is nested deeper than the stack.
    return false;
  }
}

async function readMcpBody({ bytes, role }: Sent) {
  const { envelope, calls } = parseMcpBody(bytes);
  if (!isLightValue(envelope)) throw tooHeavy("Apart from a tool's arguments, this message", "Send less.");
  // Or a batch would multiply the limit on one call's lists.
  if (calls.length > 1 && hasMoreValues(bytes, LIMITS.callItems, { inTextsToo: true })) {
    throw tooManyValues("This batch", `A batch takes at most ${LIMITS.callItems}. Send its calls one by one.`);
  }
  return {
    envelope,
    intakes: await Promise.all(calls.map((call) => call && readAhead(call.name, call.arguments, role))),
  };
}

function cutResult({
  reply,
  field,
  kind,
  gzip,
}: {
  reply: Reply;
  field: string;
  kind: Bulky["kind"];
  gzip: Uint8Array[];
}) {
  const text = gunzipSync(Buffer.concat(gzip)).toString();
  const value = Object.assign({}, reply.value, { [field]: kind === "text" ? text : JSON.parse(text) });
  return toMcpResult({ ...reply, value });
}

export const TASKS = {
  readToolCall: ({ bytes, role, name }: Sent & { name: string }) => readAhead(name, parseJson(bytes), role),
  readMcpBody,
  readUpload,
  readDelivery,
  cutResult,
};

export type Tasks = typeof TASKS;
