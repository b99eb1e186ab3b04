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
  const attribute = ({ operations }: Visit, { entries = [] }: Visit) => {
    for (const operation of operations) for (const entry of entries) entry.operations.add(operation);
  };
  if (starts.length <= changed.length) {
    for (const start of starts) for (const end of reachable(start, "next")) attribute(start, end);
  } else {
    for (const end of changed) for (const start of reachable(end, "previous")) attribute(start, end);
  }
}

function reachable(origin: Visit, way: "next" | "previous"): Set<Visit> {
  const reached = new Set([origin]);
  for (const visit of reached) for (const neighbour of visit[way]) reached.add(neighbour);
  return reached;
}
