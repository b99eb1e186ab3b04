import { loadBacklog } from "../rig/backlog.js";
import { newDatabase } from "../rig/cluster.js";
import type { Row } from "../rig/figure.js";
import { startServer } from "../rig/server.js";
import { compareCalls } from "./scale.js";
import { callsASecond } from "./throughput.js";

export const embedded: Row = async (cluster) => {
  const [server, onPostgres] = [await startServer(), await startServer(await newDatabase(cluster))];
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
  return [...calls, memory, ...rates.map((figure) => ({ ...figure, name: `${figure.name}, embedded` }))];
};
