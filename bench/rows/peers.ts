// The same 1,000 tickets in three products, each asked what to do next through the SDK's client.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { stringify } from "yaml";
import { loadBacklog, ticketAt } from "../rig/backlog.js";
import { newDatabase } from "../rig/cluster.js";
import { defer, scoped } from "../rig/defer.js";
import type { Row } from "../rig/figure.js";
import { type Action, medianTimes } from "../rig/measure.js";
import { installed } from "../rig/packages.js";
import { scratchFolder, startServer } from "../rig/server.js";

const TICKETS = Array.from({ length: 1000 }, (_, n) => ticketAt(n));
const TASK_MASTER = "0.43.1";
const BACKLOG_MD = "1.52.0";
/** V8 needs a few thousand calls to settle. */
const WARM_UP_MS = 15_000;

/** Fails unless the answer names one of the tickets. */
async function asking(transport: Transport, name: string, args: Record<string, unknown>): Promise<Action> {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  defer(() => client.close());
  const ask: Action = () => client.callTool({ name, arguments: args });
  const answer = JSON.stringify(await ask());
  if (!/ in component\d+/.test(answer)) throw new Error(`${name} named no ticket: ${answer.slice(0, 500)}`);
  return ask;
}

function folderWith(files: Record<string, string>): string {
  const folder = scratchFolder();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

function overStdio(cwd: string, args: string[]): Transport {
  const env = { HOME: cwd, DO_NOT_TRACK: "1", TASKMASTER_SKIP_AUTO_UPDATE: "1" };
  return new StdioClientTransport({ command: process.execPath, args, cwd, env, stderr: "ignore" });
}

async function specyard(cluster: string): Promise<Action> {
  const client = await (await startServer(await newDatabase(cluster))).newProject();
  await loadBacklog(client, TICKETS.length);
  const requestInit = { headers: { authorization: `Bearer ${client.token}` } };
  const transport = new StreamableHTTPClientTransport(new URL("/mcp", client.url), { requestInit });
  return asking(transport, "get_next_actionable_tickets", {});
}

function taskMaster(): Promise<Action> {
  const tasks = TICKETS.map(({ title, description, priority, steps, acceptanceCriteria, dependsOn }, n) => ({
    id: n + 1,
    title,
    description,
    priority,
    status: "pending",
    subtasks: [],
    details: steps.map((step) => step.title).join("\n"),
    testStrategy: acceptanceCriteria.join("\n"),
    dependencies: dependsOn.map((key) => Number(key) + 1),
  }));
  const projectRoot = folderWith({
    ".taskmaster/config.json": JSON.stringify({ global: { anonymousTelemetry: false } }),
    ".taskmaster/tasks/tasks.json": JSON.stringify({ master: { tasks } }, null, 2),
  });
  const program = join(installed("task-master-ai", TASK_MASTER), "dist/mcp-server.js");
  return asking(overStdio(projectRoot, [program]), "next_task", { projectRoot });
}

function backlogMd(): Promise<Action> {
  const files = TICKETS.map(({ title, description, priority, tags, acceptanceCriteria, dependsOn }, n) => {
    const head = stringify({
      id: `TASK-${n + 1}`,
      title,
      priority,
      status: "To Do",
      labels: tags,
      created_date: "2026-01-01",
      dependencies: dependsOn.map((key) => `TASK-${Number(key) + 1}`),
    });
    const criteria = acceptanceCriteria.map((text, index) => `- [ ] #${index + 1} ${text}`).join("\n");
    const text = `---\n${head}---\n\n## Description\n\n${description}\n\n## Acceptance Criteria\n\n${criteria}\n`;
    return [`backlog/tasks/task-${n + 1} - ${title.replaceAll(" ", "-")}.md`, text];
  });
  const config = { project_name: "Benchmark", remote_operations: false, check_active_branches: false };
  const cwd = folderWith({ "backlog/config.yml": stringify(config), ...Object.fromEntries(files) });
  execFileSync("git", ["init", "--quiet"], { cwd });
  const program = join(installed("backlog.md", BACKLOG_MD), "cli.js");
  return asking(overStdio(cwd, [program, "mcp", "start"]), "task_list", { ready: true, limit: 5 });
}

/** One product at a time, so that none pays for another's garbage collection. */
function timeOf(start: () => Promise<Action>): Promise<number> {
  return scoped(async () => {
    const ask = await start();
    for (const end = Date.now() + WARM_UP_MS; Date.now() < end; ) await ask();
    return (await medianTimes({ ask }, { warmUp: 0, samples: 100 })).ask;
  });
}

export const peers: Row = async (cluster) => {
  const baseline = { name: "`get_next_actionable_tickets`", value: await timeOf(() => specyard(cluster)) };
  const against = (name: string, value: number, atLeast: number) => ({
    name,
    value,
    baseline,
    unit: "ms",
    target: { atLeast },
  });
  return [
    against(`Task Master ${TASK_MASTER}, \`next_task\``, await timeOf(taskMaster), 3),
    against(`Backlog.md ${BACKLOG_MD}, ready list`, await timeOf(backlogMd), 30),
  ];
};
