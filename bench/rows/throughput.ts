import { loadBacklog } from "../rig/backlog.js";
import { newDatabase } from "../rig/cluster.js";
import type { Figure, Row } from "../rig/figure.js";
import { median, rate } from "../rig/measure.js";
import { type Server, startServer } from "../rig/server.js";

const ROUNDS = 3;
const SECONDS = 3;

/** The median of some rounds, after one that warms up. */
export async function callsASecond(server: Server, size: number): Promise<[reads: Figure, writes: Figure]> {
  const client = await server.newProject();
  const backlog = await loadBacklog(client, size);
  const rounds: Record<"ping" | "get" | "tickets", number>[] = [];
  while (rounds.length <= ROUNDS) {
    rounds.push({
      ping: await rate(16, SECONDS, client.ping),
      get: await rate(16, SECONDS, backlog.get),
      tickets: await rate(32, SECONDS, backlog.claimAndComplete),
    });
  }
  const typical = (name: "ping" | "get" | "tickets"): number => median(rounds.slice(1).map((round) => round[name]));
  const unit = "a second";
  return [
    {
      name: "`get` at 16 connections",
      value: typical("get"),
      unit,
      baseline: { name: "`ping`", value: typical("ping") },
    },
    {
      name: "Tickets claimed and completed by 32 workers",
      value: typical("tickets"),
      unit,
      baseline: { name: "`get`", value: typical("get") },
    },
  ];
}

export const throughput: Row = async (cluster) => {
  const [reads, writes] = await callsASecond(await startServer(await newDatabase(cluster)), 20_000);
  return [
    { ...reads, target: { atLeast: 1 / 3 } },
    { ...writes, target: { atLeast: 1 / 5 } },
  ];
};
