// What each status and each copied fact means, worked out from nothing but the tickets' plans.
import { expect } from "vitest";

const RUNNING = ["ready", "in_progress"];
const ids = (items) => items.map(({ id }) => id).sort();

/** `stages` is the test's own record of which tickets are merging, done or cancelled. */
export function expectSound(state, stages) {
  const { specifications, epics, tickets, sessions, next, copies } = state;
  const stageOf = (id) => stages.get(id) ?? "open";
  const isClosed = (id) => ["done", "cancelled"].includes(stageOf(id));
  const placed = new Set();
  for (const _ of tickets)
    for (const each of tickets) if (each.dependsOn.every((id) => placed.has(id))) placed.add(each.id);
  expect(placed.size, "no cycle").toBe(tickets.length);

  const chainFrom = ({ id, estimatedMinutes = 90 }) =>
    estimatedMinutes +
    Math.max(0, ...tickets.filter((each) => each.dependsOn.includes(id) && !isClosed(each.id)).map(chainFrom));
  for (const each of tickets) {
    const home = specifications.find(({ id }) => id === each.specificationId);
    const live = sessions.filter((session) => session.ticketId === each.id && session.status === "active");
    expect(live.length).toBeLessThanOrEqual(stageOf(each.id) === "open" ? 1 : 0);
    const waitsFor = each.dependsOn.filter((id) => !isClosed(id)).length;
    const isReady = RUNNING.includes(home.status) && waitsFor === 0 && !each.blockReason && !(each.notBefore > "2099");
    const whileOpen = live.length > 0 ? "active" : isReady ? "ready" : "pending";
    expect(each.status).toBe(stageOf(each.id) === "open" ? whileOpen : stageOf(each.id));
    expect(epics.find(({ id }) => id === each.epicId).specificationId).toBe(home.id);

    const files = each.implementation.steps.flatMap((step) => step.files);
    const paths = (some) => [...new Set(some.map(({ path }) => path))].sort();
    expect(copies.find(({ id }) => id === each.id)).toMatchObject({
      unfinished_dependencies: waitsFor,
      changed_paths: paths(files.filter(({ action }) => action !== "reference")),
      indexed_paths: paths(files),
      edge_homes: each.dependsOn.length > 0 ? [home.id] : [],
      repository: home.repository ?? null,
      ...(!isClosed(each.id) && { chain_minutes: chainFrom(each), plan_is_running: RUNNING.includes(home.status) }),
    });
  }
  expect(ids(next)).toEqual(ids(tickets.filter((each) => each.status === "ready")));

  for (const parent of [...epics, ...specifications]) {
    const inside = tickets.filter(({ epicId, specificationId }) => [epicId, specificationId].includes(parent.id));
    const count = (stage) => inside.filter(({ id }) => stageOf(id) === stage).length;
    const ticketCount = inside.length - count("cancelled");
    const completedTicketCount = count("done");
    expect(parent).toMatchObject({ ticketCount, completedTicketCount, cancelledTicketCount: count("cancelled") });
    expect(parent.progress === 100).toBe(ticketCount > 0 && ticketCount === completedTicketCount);
    if (parent.kind === "inbox") expect(parent.status).toBe("in_progress");
    if (parent.kind !== "feature" || ["planning", "archived"].includes(parent.status) || inside.length === 0) continue;
    expect(RUNNING.includes(parent.status), "it runs exactly while work is left").toBe(
      inside.some(({ id }) => !isClosed(id)),
    );
  }
}
