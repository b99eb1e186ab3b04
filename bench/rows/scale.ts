import { type Backlog, loadBacklog } from "../rig/backlog.js";
import { newDatabase } from "../rig/cluster.js";
import type { Figure, Row } from "../rig/figure.js";
import { medianTimes } from "../rig/measure.js";
import { startServer } from "../rig/server.js";

const CALLS = {
  get: "`get`",
  next: "next tickets",
  search: "selective `search`",
  claimAndComplete: "claim then complete",
} satisfies Record<keyof Backlog, string>;

/** Each call's median on one backlog, against that on another. */
export async function compareCalls(
  measured: { name: string; backlog: Backlog },
  baseline: { name: string; backlog: Backlog },
  target?: Figure["target"],
): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const call of Object.keys(CALLS) as (keyof Backlog)[]) {
    const actions = { measured: measured.backlog[call], baseline: baseline.backlog[call] };
    const times = await medianTimes(actions, { warmUp: 100, samples: 300 });
    figures.push({
      name: `Median ${CALLS[call]}, ${measured.name}`,
      value: times.measured,
      unit: "ms",
      baseline: { name: baseline.name, value: times.baseline },
      target,
    });
  }
  return figures;
}

/** Each project has a server and a database to itself, so the small one's indexes are small too. */
export const scale: Row = async (cluster) => {
  async function projectOf(size: number): Promise<{ name: string; backlog: Backlog }> {
    const server = await startServer(await newDatabase(cluster));
    return {
      name: `${size.toLocaleString("en")} tickets`,
      backlog: await loadBacklog(await server.newProject(), size),
    };
  }
  return compareCalls(await projectOf(100_000), await projectOf(1000), { atMost: 2 });
};
