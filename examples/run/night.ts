// `npm run example:run`: a night with `specyard run`, on a throwaway server and repository. agent.mjs plays the agents.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "../demo/client.js";
import { withServer } from "../team/connect.js";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

const TICKETS = [
  { title: "Add up an order", acceptanceCriteria: ["total() sums the lines"], priority: "high" },
  { title: "Format a price", acceptanceCriteria: ["1050 cents are $10.50"], priority: "high" },
  { title: "Print a receipt", acceptanceCriteria: ["It shows the total"], dependsOn: ["#1", "#2"] },
  { title: "Count the items", acceptanceCriteria: ["count() sums the quantities"] },
  { title: "Expire unpaid orders", acceptanceCriteria: ["An unpaid order expires"] },
  { title: "Drop the status from an order", acceptanceCriteria: ["No order has a status"] },
];

/** A remote with the shop's first commit, and a clone of it. */
function makeClone(folder: string, env: NodeJS.ProcessEnv): string {
  const clone = join(folder, "shop");
  cpSync(here("shop"), clone, { recursive: true });
  const git = (...args: string[]): unknown => execFileSync("git", args, { cwd: clone, env });
  git("init", "--quiet", "--bare", "--initial-branch=main", "../shop.git");
  git("init", "--quiet", "--initial-branch=main");
  git("config", "user.name", "Example");
  git("config", "user.email", "example@example.com");
  git("add", "--all");
  git("commit", "--quiet", "--message=Start the shop");
  git("remote", "add", "origin", "../shop.git");
  git("push", "--quiet", "origin", "main");
  return clone;
}

await withServer(async ({ url, adminToken }) => {
  const admin = new Client(url, adminToken, "admin");
  const { token } = await admin.request<{ token: string }>("POST", "tokens", { name: "runner", role: "ci" });
  for (const ticket of TICKETS) await admin.call("ticket", { operation: "create", ...ticket });

  const folder = mkdtempSync(join(tmpdir(), "specyard-night-"));
  // A home of its own keeps your git settings out of it, and has the runner's folder.
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    SPECYARD_URL: url,
    SPECYARD_TOKEN: token,
    AGENT: here("agent.mjs"),
  };
  // Ctrl+C reaches the runner too, which ends in good order.
  process.on("SIGINT", () => {});
  try {
    const flags = ["--workers", "3", "--merge", "push", "--until-empty"];
    console.log(`\n$ specyard run --command 'node "$AGENT"' --test "node --test" ${flags.join(" ")}\n`);
    const args = [here("../../dist/cli.js"), "run", "--command", 'node "$AGENT"', "--test", "node --test", ...flags];
    [process.exitCode] = await once(
      spawn(process.execPath, args, { cwd: makeClone(folder, env), env, stdio: "inherit" }),
      "close",
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
});
