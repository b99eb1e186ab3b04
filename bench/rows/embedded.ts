import { loadBacklog } from "../rig/backlog.js";
import { newDatabase } from "../rig/cluster.js";
import type { Figure, Row } from "../rig/figure.js";
import { milliseconds } from "../rig/measure.js";
import { scratchFolder, startServer } from "../rig/server.js";
import { compareCalls } from "./scale.js";
import { callsASecond } from "./throughput.js";

/** From the command to the printout. The baseline starts on a database that is running and migrated. */
async function starts(cluster: string): Promise<Figure[]> {
  const databaseUrl = await newDatabase(cluster);
  const dataDir = scratchFolder();
  async function timeToStart(url?: string): Promise<number> {
    const starting = startServer(url, { dataDir });
    const time = await milliseconds(() => starting);
    await (await starting).stop();
    return time;
  }
  const first = await timeToStart();
  const later = await timeToStart();
  await timeToStart(databaseUrl);
  const baseline = { name: "on Postgres", value: await timeToStart(databaseUrl) };
  return [
    { name: "First start, embedded", value: first, unit: "ms", baseline, target: { under: 5500 } },
    { name: "A later start, embedded", value: later, unit: "ms", baseline },
  ];
}

export const embedded: Row = async (cluster) => {
  const startTimes = await starts(cluster);
  const server = await startServer();
  const onPostgres = await startServer(await newDatabase(cluster));
  const calls = await compareCalls(
    { name: "embedded", backlog: await loadBacklog(await server.newProject(), 1000) },
    { name: "Postgres", backlog: await loadBacklog(await onPostgres.newProject(), 1000) },
  );
  const memory = {
    name: "Memory after those calls, embedded",
    value: server.mebibytes(),
    unit: "MiB",
    baseline: { name: "Postgres (the server alone)", value: onPostgres.mebibytes() },
  };
  const rates = await callsASecond(server, 4000);
  return [...startTimes, ...calls, memory, ...rates.map((figure) => ({ ...figure, name: `${figure.name}, embedded` }))];
};
