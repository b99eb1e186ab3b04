import type { FastifyReply } from "fastify";
import { callTool } from "../tools/call-tool.js";
import type { Reply } from "../tools/core/run-action.js";
import type { Toolset } from "../tools/registry.js";
import { TOOLS_BY_NAME } from "../tools/registry.js";
import { type Context, callerOf } from "./context.js";
import { refusalFor } from "./errors.js";

/** A tool call from either door, measured. Whatever goes wrong is thrown as a `Refusal`. */
export async function runTool(
  context: Context,
  { request, raw }: FastifyReply,
  name: string,
  args: unknown,
  toolset?: Toolset,
): Promise<Reply> {
  const stop = context.metrics.toolCalls.startTimer({ tool: TOOLS_BY_NAME.has(name) ? name : "unknown" });
  try {
    const reply = await callTool(context, {
      caller: callerOf(request),
      name,
      arguments: args,
      brief: toolset === "work",
      publicUrl: context.publicUrl(),
      signal: context.stopSignals.for(raw),
    });
    stop({ outcome: "ok" });
    return reply;
  } catch (error) {
    const refusal = refusalFor(error, request);
    stop({ outcome: refusal.code });
    throw refusal;
  }
}
