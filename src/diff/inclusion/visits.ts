import type { Entry } from "../report/changes.js";
import type { Redirect } from "../report/redirect.js";
import type { Encoding } from "./as-text.js";
import type { Pair } from "./pair.js";

/** A pair as it is reported, which depends on whether a redirect led to it, and on how its values are written. */
export class Visit {
  /** Undefined until it has been reported. */
  entries: Entry[] | undefined;
  readonly next: Visit[] = [];
  readonly previous: Visit[] = [];
  /** The operations that have a site here. */
  readonly operations: string[] = [];
  /** Where the last walk that came here started. */
  reachedFrom: Visit | undefined;

  constructor(
    readonly pair: Pair,
    readonly redirect: Redirect | undefined,
    readonly encoding: Encoding | undefined,
  ) {}
}

/**
 * Gives each change the operations that reach it. In a well-connected API every operation reaches most pairs, so the
 * walks start from whichever are fewer: the sites or the changed places.
 */
export function attributeOperations(visits: readonly Visit[]): void {
  const starts = visits.filter(({ operations }) => operations.length > 0);
  const changed = visits.filter(({ entries }) => entries?.length);
  if (starts.length <= changed.length) {
    for (const start of starts) attribute([start], reachable(start, "next"));
  } else {
    for (const end of changed) attribute(reachable(end, "previous"), [end]);
  }
}

function attribute(starts: readonly Visit[], ends: readonly Visit[]): void {
  const operations = starts.flatMap((start) => start.operations);
  for (const entry of new Set(ends.flatMap(({ entries }) => entries ?? []))) {
    for (const operation of operations) entry.operations.add(operation);
  }
}

function reachable(origin: Visit, way: "next" | "previous"): Visit[] {
  const reached: Visit[] = [];
  const reach = (visit: Visit): void => {
    if (visit.reachedFrom === origin) return;
    visit.reachedFrom = origin;
    reached.push(visit);
  };
  reach(origin);
  for (const visit of reached) visit[way].forEach(reach);
  return reached;
}
