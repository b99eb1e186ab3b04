import { setTimeout } from "node:timers/promises";
import { loadBacklog } from "../rig/backlog.js";
import { newDatabase } from "../rig/cluster.js";
import type { Figure, Row } from "../rig/figure.js";
import { median, rate } from "../rig/measure.js";
import { startServer } from "../rig/server.js";

const SECONDS = 300;
const UNDER = 200;
const TICKETS_A_PLAN = 200;

/** Each worker plans a small specification and works through it, reading as it goes, again and again. */
export const memory: Row = async (cluster) => {
  const server = await startServer(await newDatabase(cluster));
  await setTimeout(5000);
  const atRest = server.mebibytes();

  const samples: number[] = [];
  const sampler = setInterval(() => samples.push(server.mebibytes()), 1000);
  let calls = 0;
  await rate(16, SECONDS, async () => {
    const { get, next, search, claimAndComplete } = await loadBacklog(await server.newProject(), TICKETS_A_PLAN);
    for (let done = 0; done < TICKETS_A_PLAN / 2; done++, calls += 6) {
      for (const action of [next, get, search, get, claimAndComplete]) await action();
    }
  }).finally(() => clearInterval(sampler));
  console.error(`The load made ${calls} calls`);

  const minute = (n: number): number => median(samples.slice((n - 1) * 60, n * 60));
  const figure = (name: string, value: number): Figure => ({
    name,
    value,
    unit: "MiB",
    baseline: { name: "at rest", value: atRest },
    target: { under: UNDER },
  });
  return [
    figure("Memory at its highest in five minutes' load", Math.max(atRest, ...samples)),
    {
      ...figure("Memory in the fifth minute", minute(5)),
      baseline: { name: "in the second", value: minute(2) },
      target: { atMost: 1.05, under: UNDER },
    },
  ];
};
