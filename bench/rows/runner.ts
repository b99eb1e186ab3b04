import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { Digest } from "../../src/runner/runner.js";
import { newDatabase } from "../rig/cluster.js";
import type { Row } from "../rig/figure.js";
import { type Server, scratchFolder, startServer } from "../rig/server.js";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const AGENT_SECONDS = 5;
const WORKERS = 8;
const INDEPENDENT = 40;
const PLANNED = 20;

/** It notes its run, sleeps, and leaves one file, so that there is something to test and merge. */
const AGENT = `echo >> "$HOME/runs"; sleep ${AGENT_SECONDS}; echo done > "$SPECYARD_TICKET_ID"`;
/** Whichever agent is first to make the folder is killed at its work. */
const KILLED_ONCE = `true; if mkdir "$HOME/killed" 2>/dev/null; then (sleep 2; kill -9 $$) & fi; ${AGENT}`;

/** One whole `specyard run --merge push`, from its start to its digest. `dependsOn` gives a ticket's dependencies by number. */
async function night(server: Server, count: number, dependsOn: (number: number) => number[], agent: string) {
  const client = await server.newProject("admin");
  for (let number = 1; number <= count; number++)
    await client.call("ticket", {
      operation: "create",
      title: `Ticket ${number}`,
      dependsOn: dependsOn(number).map((each) => `#${each}`),
    });
  const HOME = scratchFolder();
  const options = {
    cwd: join(HOME, "clone"),
    env: { PATH: process.env.PATH, HOME, SPECYARD_URL: client.url, SPECYARD_TOKEN: client.token },
  };
  mkdirSync(options.cwd);
  const git = (...args: string[]): string => String(execFileSync("git", args, options));
  git("init", "--quiet", "--bare", "--initial-branch=main", "../remote.git");
  git("init", "--quiet", "--initial-branch=main");
  git(
    "-c",
    "user.name=Benchmark",
    "-c",
    "user.email=benchmark@example.com",
    "commit",
    "--quiet",
    "--allow-empty",
    "--message=Start",
  );
  git("remote", "add", "origin", "../remote.git");
  git("push", "--quiet", "origin", "main");

  const flags = [
    "--command",
    agent,
    "--workers",
    `${WORKERS}`,
    "--test",
    "true",
    "--merge",
    "push",
    "--until-empty",
    "--json",
  ];
  const started = performance.now();
  const { stdout } = await promisify(execFile)(process.execPath, [CLI, "run", ...flags], options);
  const seconds = (performance.now() - started) / 1000;
  const digest: Digest = JSON.parse(stdout);
  const merged = digest.tickets.filter(({ result }) => result === "merged").length;
  const commits = Number(git("-C", "../remote.git", "rev-list", "--count", "main")) - 1;
  if (merged !== count || commits !== count)
    throw new Error(`${merged} of ${count} tickets were merged, in ${commits} commits`);
  return { seconds, runs: readFileSync(join(HOME, "runs")).length };
}

/** Four layers of five, in which a ticket waits for two of the layer before. */
const layered = (number: number): number[] =>
  number <= 5 ? [] : [number - 5, number - 5 + (number % 5 === 0 ? -4 : 1)];

export const runner: Row = async (cluster) => {
  const server = await startServer(await newDatabase(cluster));
  const independent = await night(server, INDEPENDENT, () => [], AGENT);
  const [plan, withKill] = await Promise.all([
    night(server, PLANNED, layered, AGENT),
    night(server, PLANNED, layered, KILLED_ONCE),
  ]);
  const exactly = { atLeast: 1, atMost: 1 };
  return [
    {
      name: `\`specyard run\`: ${INDEPENDENT} independent tickets on ${WORKERS} workers`,
      value: independent.seconds,
      unit: "s",
      target: { atMost: 1.5 },
      baseline: { name: "the agents' own time", value: (INDEPENDENT / WORKERS) * AGENT_SECONDS },
    },
    {
      name: `\`specyard run\`: a plan of ${PLANNED}`,
      value: plan.runs,
      unit: "runs",
      target: exactly,
      baseline: { name: "one for each ticket", value: PLANNED },
    },
    {
      name: "The same, with one agent killed",
      value: withKill.runs,
      unit: "runs",
      target: exactly,
      baseline: { name: "one more", value: PLANNED + 1 },
    },
  ];
};
