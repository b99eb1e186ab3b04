import { resolve } from "node:path";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import { present, Refusal } from "../base/errors.js";
import { VERSION } from "../base/version.js";
import { asRefusal } from "../comparison/refusals.js";
import { parseDocument } from "../diff/index.js";
import { advertise } from "../tools/core/advertise.js";
import { toMcpError, toMcpResult } from "../tools/core/mcp-result.js";
import { readArguments } from "../tools/core/read-arguments.js";
import { runAction } from "../tools/core/run-action.js";
import { DIFF_TOOLS } from "../tools/diff/index.js";
import { folderComparer } from "./folder-comparer.js";

export { resolveInsideCwd } from "./resolve-inside-cwd.js";

export const TOOL_NAMES = {
  compare: "specdiff_compare",
  explainRule: "specdiff_explain_rule",
  listRules: "specdiff_list_rules",
  format: "specdiff_format",
} as const;

export interface SpecdiffServerOptions {
  /** The folder that paths are relative to, and cannot leave. The process's own by default. */
  cwd?: string;
}

/** Parses JSON or YAML. The file name is a hint at which, and appears in errors. */
export function parseDocumentText(text: string, fileName?: string): unknown {
  return parseDocument(text, fileName);
}

/** A server with the four diff tools, not yet connected to a transport. */
export function createSpecdiffServer({ cwd = process.cwd() }: SpecdiffServerOptions = {}): McpServer {
  const server = new McpServer({ name: "specdiff", version: VERSION });
  const comparer = folderComparer(resolve(cwd));
  for (const tool of DIFF_TOOLS) {
    const { description, inputSchema, annotations } = present(advertise(tool, "read"));
    // The SDK advertises our schema and lets everything through to our intake, which repairs before it validates.
    const anything = z.looseObject({}).meta({ ...inputSchema, $schema: undefined, additionalProperties: undefined });
    server.registerTool(tool.name, { description, annotations, inputSchema: anything }, async (args) => {
      try {
        return toMcpResult(await runAction(readArguments(tool, args, "read"), { comparer }));
      } catch (thrown) {
        const error = asRefusal(thrown);
        if (error instanceof Refusal) return toMcpError(error);
        throw error;
      }
    });
  }
  return server;
}
