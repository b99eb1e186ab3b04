import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";

export interface Server {
  url: string;
  writeToken: string;
  adminToken: string;
}

/** A tool's refusal, with the words that a model would read. */
export class ToolError extends Error {}

export type CallTool = <Result>(name: string, args?: Record<string, unknown>) => Promise<Result>;

export async function connect(url: string, token: string): Promise<CallTool> {
  const client = new Client({ name: "specyard-example", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp/${token}`)));
  return async (name, args = {}) => {
    const { isError, content } = CallToolResultSchema.parse(await client.callTool({ name, arguments: args }));
    const text = content[0]?.type === "text" ? content[0].text : "";
    if (isError) throw new ToolError(text);
    return name === "specdiff_format" ? text : JSON.parse(text);
  };
}

/** Runs an example on the server in the arguments (URL, write token, admin token), or else on a throwaway one. */
export async function withServer(example: (server: Server) => Promise<void>): Promise<void> {
  const [url, writeToken = "", adminToken = ""] = process.argv.slice(2);
  if (url) return example({ url, writeToken, adminToken });

  console.log("Starting a throwaway server…");
  const dataDir = mkdtempSync(join(tmpdir(), "specyard-example-"));
  const server = spawn(process.execPath, [fileURLToPath(new URL("../../dist/cli.js", import.meta.url)), "serve"], {
    env: { PORT: "0", SPECYARD_DATA_DIR: dataDir, LOG_LEVEL: "warn" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(server, "close");
  try {
    const printout = String(await Promise.race([once(server.stdout, "data"), closed]));
    const [admin = "", write = ""] = printout.match(/spy_\w+/g) ?? [];
    await example({ url: /http:\S+/.exec(printout)?.[0] ?? "", writeToken: write, adminToken: admin });
  } finally {
    server.kill();
    await closed;
    rmSync(dataDir, { recursive: true });
  }
}
