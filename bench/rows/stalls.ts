// What one project's worst calls cost another. BENCH_SCENARIOS=a,b runs only those.
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { loadBacklog } from "../rig/backlog.js";
import { newDatabase } from "../rig/cluster.js";
import { defer, scoped } from "../rig/defer.js";
import type { Figure, Row } from "../rig/figure.js";
import { startServer } from "../rig/server.js";
import * as backlogs from "../stalls/backlogs.js";
import * as bodies from "../stalls/bodies.js";
import type { Scenario, Step } from "../stalls/scenario.js";

const SCENARIOS: Record<string, Scenario> = { ...bodies, ...backlogs };

async function measure(cluster: string, name: string, scenario: Scenario): Promise<Figure[]> {
  const server = await startServer(await newDatabase(cluster), { heapMebibytes: 512 });
  const other = await server.newProject();
  await loadBacklog(other, 20);
  const neighbour = fork(new URL("../rig/neighbour.ts", import.meta.url), [other.url, other.token]);
  const gone = once(neighbour, "exit").then(() => Promise.reject(new Error("The neighbour's call failed")));
  defer(() => neighbour.kill() && gone.catch(() => {}));
  async function sinceLastAsked() {
    neighbour.send("ask");
    const [waitMs] = await Promise.race([once(neighbour, "message"), gone]);
    return { waitMs: Number(waitMs), ...(await server.probe()) };
  }
  await setTimeout(2000).then(sinceLastAsked);
  const atRest = await setTimeout(2000).then(sinceLastAsked);

  let worst = { step: "", ...atRest };
  const step: Step = async (step, calls) => {
    const start = performance.now();
    const result = await calls();
    const tookMs = performance.now() - start;
    const seen = await sinceLastAsked();
    const figures = [tookMs, seen.waitMs, seen.busyMs, seen.peakMebibytes].map((figure) =>
      figure.toFixed(0).padStart(6),
    );
    console.error(`${figures.join(" ")}  ${step}`);
    if (seen.waitMs > worst.waitMs || !worst.step) worst = { step, ...seen };
    return result;
  };
  console.error(`\n  Took Waited   Busy    MiB  ${name}`);
  await scenario(await server.newProject("admin"), step);
  const { peakMebibytes } = await server.probe();
  return [
    {
      name: `Longest wait of another project's \`get\`, ${name}: ${worst.step}`,
      value: worst.waitMs,
      unit: "ms",
      baseline: { name: "at rest", value: atRest.waitMs },
      target: { under: 250 },
    },
    {
      name: `Peak memory, ${name}`,
      value: peakMebibytes,
      unit: "MiB",
      baseline: { name: "at rest", value: atRest.peakMebibytes },
      target: { under: 500 },
    },
  ];
}

export const stalls: Row = async (cluster) => {
  const figures: Figure[] = [];
  for (const name of process.env.BENCH_SCENARIOS?.split(",") ?? Object.keys(SCENARIOS)) {
    const scenario = SCENARIOS[name];
    if (!scenario) throw new Error(`The scenarios are: ${Object.keys(SCENARIOS).join(", ")}.`);
    figures.push(...(await scoped(() => measure(cluster, name, scenario))));
  }
  return figures;
};
