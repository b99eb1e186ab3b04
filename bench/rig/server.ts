import { execFileSync, fork } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Client, clientOf, send } from "./client.js";
import { defer } from "./defer.js";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const PROBE = new URL("probe.mjs", import.meta.url).href;

export interface Server {
  newProject(role?: "write" | "admin"): Promise<Client>;
  /** Only with a capped heap. */
  probe(): Promise<{ busyMs: number; peakMebibytes: number }>;
  stop(): Promise<unknown>;
  /** The resident memory of the server and of every process that it has started. */
  mebibytes(): number;
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "specyard-bench-"));
  defer(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** The built server, as `npm start` runs it. Without a URL it uses the embedded database. */
export async function startServer(
  databaseUrl?: string,
  { heapMebibytes, dataDir = scratchFolder() }: { heapMebibytes?: number; dataDir?: string } = {},
): Promise<Server> {
  const operatorToken = randomBytes(16).toString("hex");
  const env = {
    PORT: "0",
    DATABASE_URL: databaseUrl,
    SPECYARD_DATA_DIR: dataDir,
    SPECYARD_ADMIN_TOKEN: operatorToken,
    // Out of reach but on, so that its cost is in the figures.
    SPECYARD_RATE_LIMIT: "100000000",
    LOG_LEVEL: "warn",
  };
  const execArgv = [
    ...(heapMebibytes ? [`--max-old-space-size=${heapMebibytes}`, `--import=${PROBE}`] : []),
    ...(process.env.BENCH_NODE_FLAGS?.split(" ") ?? []),
  ];
  const child = fork(CLI, ["serve"], { env, execArgv, stdio: ["ignore", "pipe", "inherit", "ipc"] });
  const exited = once(child, "exit");
  const stop = async (): Promise<unknown> => child.kill() && exited;
  defer(stop);
  const [printout] = await Promise.race([once(child.stdout ?? child, "data"), exited]);
  const url = /http:\/\/\S+/.exec(String(printout))?.[0];
  if (!url) throw new Error("The server did not start");

  return {
    stop,
    async probe() {
      child.send("ask");
      return (await once(child, "message"))[0];
    },
    async newProject(role = "write") {
      const created = await send("POST", `${url}/api/v1/projects`, operatorToken, '{"name": "Benchmark"}');
      return clientOf(url, JSON.parse(created).tokens[role]);
    },
    mebibytes() {
      const lines = execFileSync("ps", ["-A", "-o", "rss=,pid=,ppid="], { encoding: "utf8" }).split("\n");
      const rows = lines.map((line) => line.trim().split(/\s+/).map(Number));
      const ours = rows.filter(([, pid, parent]) => pid === child.pid || parent === child.pid);
      return ours.reduce((sum, [kibibytes = 0]) => sum + kibibytes, 0) / 1024;
    },
  };
}
