// Results that a machine saw for itself, as opposed to those that an agent reports.

import { present } from "../../base/errors.js";
import { latestBy } from "../../base/lists.js";
import { RUNNER_CHECK } from "../../base/vocabulary.js";
import type { Check, TestRun } from "../../db/schema/index.js";

/** Git's shortest usual abbreviation. */
const SHORTEST_HASH = 7;

/** An agent may give a commit abbreviated, and a forge gives it in full. */
export function isSameCommit(one: string | null, other: string | null): boolean {
  if (one === null || other === null) return false;
  const [short, long] = (one.length <= other.length ? [one, other] : [other, one]).map((hash) => hash.toLowerCase());
  return short === long || (present(short).length >= SHORTEST_HASH && present(long).startsWith(present(short)));
}

export function shortCommit(hash: string): string {
  return hash.slice(0, SHORTEST_HASH).toLowerCase();
}

export interface ShownTestRun extends TestRun {
  /** False where it is an agent's word. */
  verified: boolean;
}

export function asReported(run: TestRun): ShownTestRun {
  return { ...run, verified: false };
}

/** A check on the submitted commit stands in the place of an agent's report of the same command. */
export function shownResults(ticket: {
  testResults: TestRun[];
  checks: Check[];
  commit: string | null;
}): ShownTestRun[] {
  const verified = ticket.checks
    .filter(({ commit, name }) => isSameCommit(commit, ticket.commit) && !name.startsWith(RUNNER_CHECK))
    .map(({ name, passed }) => ({ command: name, passed, verified: true }));
  return latestBy([...ticket.testResults.map(asReported), ...verified], ({ command }) => command);
}
