// Why a claim found nothing, and whether to wait.
import { LIMITS } from "../../base/limits.js";
import { shortened } from "../../base/text.js";
import type { Reader } from "../core/tenant.js";
import { requireParents } from "../tickets/find-tickets.js";
import type { ReadyFilter } from "../tickets/ready-tickets.js";
import { type Group, type Groups, surveyBacklog } from "./survey-backlog.js";

export interface NothingToClaim {
  ticket: null;
  /** `wait` while anything could become ready without a person. */
  next: "wait" | "stop";
  reason: string;
  remaining: { pending: number; active: number; ready: number; merging?: number };
}

/** The first of these that has a ticket is what the caller waits for. */
const WORTH_WAITING: [keyof Groups, (names: string) => string][] = [
  [
    "overlapping",
    (names) =>
      `Each ready ticket (${names}) would change a file or contract that an active or merging ticket is changing.`,
  ],
  ["active", (names) => `No ticket is ready while others are being worked on: ${names}.`],
  ["merging", (names) => `No ticket is ready until a merge: ${names}.`],
  ["deferred", (names) => `The next ticket is deferred: ${names}.`],
  ["upstream", (names) => `These tickets wait for others, outside your filter: ${names}.`],
  ["planning", (names) => `A plan is still being written: ${names}.`],
];

export async function nothingToClaim(tx: Reader, filter: ReadyFilter): Promise<NothingToClaim> {
  const [found] = await Promise.all([surveyBacklog(tx, filter), requireParents(tx, filter)]);
  const { unfinished, matchesAny, active, ready, merging, blocked } = found;
  const pending = unfinished - active.count - ready.count - merging.count;
  const remaining = { pending, active: active.count, ready: ready.count, merging: merging.count || undefined };
  const list = ({ names }: Group): string => names.join(", ");
  const answer = (next: NothingToClaim["next"], reason: string): NothingToClaim => ({
    ticket: null,
    next,
    reason,
    remaining,
  });
  const wait = `Wait: call again with waitSeconds: ${LIMITS.waitSeconds}.`;

  for (const [group, explain] of WORTH_WAITING) {
    if (found[group].count === 0) continue;
    const holders = group === "overlapping" && active.count > 0 ? ` At work: ${list(active)}.` : "";
    return answer("wait", `${explain(list(found[group]))}${holders} ${wait}`);
  }
  if (!matchesAny) {
    const { specificationId, tags, repository } = filter;
    const named = shortened(JSON.stringify({ specificationId, tags, repository }), 300);
    return answer(
      "stop",
      `No ticket at all matches the filter ${named}. Stop, or check its spelling and call without it.`,
    );
  }
  const assigned = `The ready tickets are assigned to others: ${list(ready)}.`;
  if (ready.count > 0) return pending > 0 ? answer("wait", `${assigned} ${wait}`) : answer("stop", `${assigned} Stop.`);
  if (blocked.count > 0) {
    const reason = `What is left is blocked, and waits for a person: ${list(blocked)}. Stop, and tell the user. get_blocked_tickets says why.`;
    return answer("stop", reason);
  }
  if (pending > 0) {
    return answer(
      "stop",
      "The tickets that are left are blocked, or their plan is not complete. Stop. get_blocked_tickets says why.",
    );
  }
  return answer(
    "stop",
    `No unfinished ticket is left${filter.tags ? " with these tags" : ""}. Stop: new work has to be planned first.`,
  );
}
