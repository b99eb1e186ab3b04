// Claims that wait: how soon one on another replica is served, and what a thousand of them cost everyone else.
import { setTimeout } from "node:timers/promises";
import { loadBacklog } from "../rig/backlog.js";
import { type Client, clientOf } from "../rig/client.js";
import { newDatabase } from "../rig/cluster.js";
import type { Figure, Row } from "../rig/figure.js";
import { median, milliseconds, pacedTimes, rate } from "../rig/measure.js";
import { type Server, startServer } from "../rig/server.js";
import { claim, EVIDENCE, newPlan, ticket, times } from "../stalls/scenario.js";

const WARM_UP = 100;
const SAMPLES = 100;
const PROJECTS = 100;
const WAITERS_EACH = 10;

type Claim = { ticket: { id: string } | null; sessionId: string };

async function planChain(client: Client, length: number): Promise<void> {
  const plan = await newPlan(client);
  await plan.add(times(length, (n) => ticket(n, { dependsOn: n === 0 ? [] : [String(n - 1)] })));
  await plan.pass();
}

/** Along one chain, a waiter's claim and a plain one take turns. Each is timed from the completion's answer. */
async function wakeUp(here: Server, there: Server): Promise<Figure> {
  const holder = await here.newProject();
  const other = clientOf((await there.newProject()).url, holder.token);
  await planChain(holder, 2 * (WARM_UP + SAMPLES) + 1);
  let session = await claim(holder, "#1");
  async function handOver(isWaiting: boolean): Promise<number> {
    const waiter = isWaiting ? other.call<Claim>("start_work_session", { waitSeconds: 25 }) : undefined;
    await setTimeout(50);
    await holder.call("complete_work_session", { ...session, ...EVIDENCE });
    return milliseconds(async () => {
      const { ticket, sessionId } = await (waiter ?? other.call<Claim>("start_work_session"));
      if (!ticket) throw new Error("The claim found no ticket");
      session = { ticketId: ticket.id, sessionId };
    });
  }
  const [woken, plain]: [number[], number[]] = [[], []];
  while (woken.length < WARM_UP + SAMPLES) {
    woken.push(await handOver(true));
    plain.push(await handOver(false));
  }
  return {
    name: "From a completion to a waiter's claim on another replica",
    value: median(woken.slice(WARM_UP)),
    unit: "ms",
    baseline: { name: "a plain claim", value: median(plain.slice(WARM_UP)) },
    target: { atMost: 3 },
  };
}

async function crowd(server: Server): Promise<Figure> {
  const { get } = await loadBacklog(await server.newProject(), 1000);
  const idle: Client[] = [];
  while (idle.length < PROJECTS) {
    const client = await server.newProject();
    await planChain(client, 2);
    await claim(client, "#1");
    idle.push(client);
  }
  const typicalGet = async (seconds: number): Promise<number> => median(await pacedTimes(100, seconds, get));
  await rate(4, 5, get);
  const before = await typicalGet(10);
  // Spread over one wait, and then asking again as agents do.
  const waiters = times(PROJECTS * WAITERS_EACH, async (n) => {
    await setTimeout(n * 25);
    for (const round of [1, 2])
      await idle[n % PROJECTS]?.call("start_work_session", { waitSeconds: 25, agent: `agent ${n}.${round}` });
  });
  const [crowded] = await Promise.all([setTimeout(26_000).then(() => typicalGet(20)), ...waiters]);
  return {
    name: "Median `get` beside 1,000 waiters in 100 projects",
    value: crowded,
    unit: "ms",
    baseline: { name: "with none", value: (before + (await typicalGet(10))) / 2 },
    target: { atMost: 1.2 },
  };
}

export const waiting: Row = async (cluster) => {
  const url = await newDatabase(cluster);
  const here = await startServer(url);
  const there = await startServer(url);
  return [await wakeUp(here, there), await crowd(here)];
};
