import type { FastifyReply } from "fastify";
import { quoted } from "../../base/text.js";
import { VERSION } from "../../base/version.js";
import type { Advertised } from "../../tools/core/advertise.js";
import { type McpResult, toMcpError } from "../../tools/core/mcp-result.js";
import { instructionsFor } from "../../tools/instructions.js";
import type { Prompt } from "../../tools/prompts.js";
import { promptsFor } from "../../tools/prompts.js";
import { type Toolset, toolList } from "../../tools/registry.js";
import { SESSION_INSTRUCTIONS, SESSION_TOOL_LIST } from "../../tools/session-token.js";
import { type Context, callerOf } from "../context.js";
import { refusalFor } from "../errors.js";
import { cutForMcp } from "../results.js";
import { runTool } from "../run-tool.js";

const INVALID_PARAMS = -32602;

export const SERVER_INFO = { name: "specyard", version: VERSION };
export const CAPABILITIES = { tools: { listChanged: false }, prompts: { listChanged: false } };

type PromptMessage = { role: "user"; content: { type: "text"; text: string } };

/** What the server says to one request, whichever generation of the protocol carries it. */
export interface Answers {
  instructions: string;
  listTools(): { tools: Advertised[] };
  callTool(params: { name: string; arguments?: unknown }): Promise<McpResult>;
  listPrompts(): { prompts: Omit<Prompt, "text">[] };
  getPrompt(params: { name: string; arguments?: Record<string, string> }): { messages: PromptMessage[] };
}

export function answersFor(context: Context, reply: FastifyReply, toolset?: Toolset): Answers {
  const { request } = reply;
  const { projectId, role, session } = callerOf(request);
  const prompts = role === "read" || session ? [] : promptsFor(toolset);
  return {
    instructions: session ? SESSION_INSTRUCTIONS : instructionsFor(toolset),
    listTools: () => ({ tools: session ? SESSION_TOOL_LIST : toolList(role, toolset) }),
    callTool: (params) =>
      runTool(context, reply, params.name, params.arguments, toolset)
        .then((result) => cutForMcp(context, projectId, result))
        .catch((error) => toMcpError(refusalFor(error, request))),
    listPrompts: () => ({ prompts: prompts.map(({ text: _, ...prompt }) => prompt) }),
    getPrompt(params) {
      const prompt = prompts.find(({ name }) => name === params.name);
      if (prompt)
        return { messages: [{ role: "user", content: { type: "text", text: prompt.text(params.arguments ?? {}) } }] };
      throw Object.assign(new Error(`There is no prompt ${quoted(params.name)}. See prompts/list.`), {
        code: INVALID_PARAMS,
      });
    },
  };
}
