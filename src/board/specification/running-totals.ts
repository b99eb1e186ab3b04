import type { ImplementationReport } from "../api/types.js";

const DAY_MS = 86_400_000;

interface Total {
  time: number;
  planned: number;
  done: number;
}

/**
 * A point for the end of each UTC day, from the day before the first ticket. It ends today, or on the last day of
 * work once all is done. Quiet days get points too, so that a pause is drawn flat.
 */
export function runningTotals(days: ImplementationReport["days"], now: number): Total[] {
  const byTime = new Map(days.map((day) => [Date.parse(day.date), day]));
  const first = Math.min(...byTime.keys());
  const last = Math.max(...byTime.keys());
  const totals: Total[] = [];
  let planned = 0;
  let done = 0;
  for (let time = first - DAY_MS; time <= last || (done < planned && time <= now); time += DAY_MS) {
    planned += byTime.get(time)?.created ?? 0;
    done += byTime.get(time)?.completed ?? 0;
    totals.push({ time, planned, done });
  }
  return totals;
}
