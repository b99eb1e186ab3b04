import { type Backlog, loadBacklog } from "../rig/backlog.js";
import { newDatabase } from "../rig/cluster.js";
import type { Figure, Row } from "../rig/figure.js";
import { rate } from "../rig/measure.js";
import { startServer } from "../rig/server.js";

const PROJECTS = 1000;
const TICKETS_EACH = 20;
const SECONDS = 5;

/** The same number of tickets in 1,000 projects, which are called in turn, and in one. */
export const projects: Row = async (cluster) => {
  async function measure(count: number): Promise<Record<"get" | "tickets" | "memory", number>> {
    const server = await startServer(await newDatabase(cluster));
    const backlogs: Backlog[] = [];
    while (backlogs.length < count) {
      backlogs.push(await loadBacklog(await server.newProject(), (PROJECTS * TICKETS_EACH) / count));
    }
    let turn = 0;
    async function warmRate(workers: number, call: keyof Backlog): Promise<number> {
      const action = async (): Promise<unknown> => backlogs[turn++ % count]?.[call]();
      await rate(workers, 2, action);
      return rate(workers, SECONDS, action);
    }
    return {
      get: await warmRate(16, "get"),
      tickets: await warmRate(32, "claimAndComplete"),
      memory: server.mebibytes(),
    };
  }
  const many = await measure(PROJECTS);
  const one = await measure(1);
  const figure = (name: string, key: keyof typeof one, unit: string): Figure => ({
    name: `${name}, 1,000 projects`,
    value: many[key],
    unit,
    baseline: { name: "one project", value: one[key] },
  });
  return [
    figure("`get` at 16 connections", "get", "a second"),
    figure("Tickets claimed and completed by 32 workers", "tickets", "a second"),
    figure("Memory after those calls", "memory", "MiB"),
  ];
};
