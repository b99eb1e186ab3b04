import { loadBacklog, planTickets, ticketAt } from "../rig/backlog.js";
import type { Client } from "../rig/client.js";
import { cloneSpecification } from "../rig/clone.js";
import { newDatabase } from "../rig/cluster.js";
import type { Row } from "../rig/figure.js";
import { type Action, medianTimes } from "../rig/measure.js";
import { startServer } from "../rig/server.js";
import { compareCalls } from "./scale.js";

const PER_COPY = 10_000;
const COPIES = 100;
/** Past the tickets that are searched for. */
const FIRST_WAITING = 1_000_000;
const target = { atMost: 1.5 };

/** Plans tickets that all wait, in the end, for one that an agent holds. */
async function planWaiting(client: Client, size: number): Promise<{ specificationId: string; ids: string[] }> {
  const [gate = ""] = (await planTickets(client, 1, () => ticketAt(2 * FIRST_WAITING))).ids;
  await client.call("start_work_session", { ticketId: gate });
  return planTickets(client, size, (n) => {
    const ticket = ticketAt(FIRST_WAITING + n);
    return { ...ticket, key: String(n), dependsOn: [ticket.dependsOn.length > 0 ? String(n - 1) : gate] };
  });
}

function emptyClaim(client: Client): Action {
  return async () => {
    const { ticket } = await client.call<{ ticket: unknown }>("start_work_session");
    if (ticket !== null) throw new Error("The claim found a ticket");
  };
}

/** First a million tickets that wait, for the empty claim. Then 10,000 more, of which a quarter are ready. */
export const million: Row = async (cluster) => {
  const url = await newDatabase(cluster);
  const large = await startServer(url);
  const small = await startServer(await newDatabase(cluster));
  const project = await large.newProject();
  const idle = await small.newProject();
  const { specificationId, ids } = await planWaiting(project, PER_COPY);
  await cloneSpecification(url, specificationId, COPIES - 1);
  await planWaiting(idle, 1000);
  const times = await medianTimes(
    { large: emptyClaim(project), small: emptyClaim(idle) },
    { warmUp: 100, samples: 300 },
  );

  const copied = Array.from({ length: COPIES - 1 }, (_, n) => ids.map((id) => `${id}_${n + 1}`)).flat();
  const measured = { name: "a million tickets", backlog: await loadBacklog(project, PER_COPY, copied) };
  const baseline = { name: "1,000 tickets", backlog: await loadBacklog(await small.newProject(), 1000) };
  return [
    ...(await compareCalls(measured, baseline, target)),
    {
      name: "Median empty claim, a million tickets",
      value: times.large,
      unit: "ms",
      target,
      baseline: { name: baseline.name, value: times.small },
    },
  ];
};
