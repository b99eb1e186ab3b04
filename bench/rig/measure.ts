import { setTimeout } from "node:timers/promises";

export type Action = () => Promise<unknown>;

export function percentile(samples: readonly number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1] ?? Number.NaN;
}

export const median = (samples: readonly number[]): number => percentile(samples, 0.5);

export async function milliseconds(action: Action): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** Each action's median time. They take turns, so that a slow moment of the machine falls on all alike. */
export async function medianTimes<Name extends string>(
  actions: Record<Name, Action>,
  { warmUp, samples }: { warmUp: number; samples: number },
): Promise<Record<Name, number>> {
  const series = Object.entries<Action>(actions).map(([name, action]) => ({ name, action, times: [] as number[] }));
  for (let round = 0; round < warmUp + samples; round++) {
    for (const { action, times } of series) times.push(await milliseconds(action));
  }
  const medians = series.map(({ name, times }) => [name, median(times.slice(warmUp))]);
  return Object.fromEntries(medians);
}

/** Actions a second, from workers that each start the next when their last is answered. */
export async function rate(workers: number, seconds: number, action: Action): Promise<number> {
  const start = performance.now();
  let done = 0;
  async function work(): Promise<void> {
    for (; performance.now() - start < seconds * 1000; done++) await action();
  }
  await Promise.all(Array.from({ length: workers }, work));
  return (done * 1000) / (performance.now() - start);
}

/** Times of actions that start on a schedule, answered or not, so that a stall counts for every call that it delays. */
export async function pacedTimes(perSecond: number, seconds: number, action: Action): Promise<number[]> {
  const start = performance.now();
  const times: Promise<number>[] = [];
  while (times.length < perSecond * seconds) {
    times.push(milliseconds(action));
    await setTimeout(Math.max(0, start + (times.length * 1000) / perSecond - performance.now()));
  }
  return Promise.all(times);
}
