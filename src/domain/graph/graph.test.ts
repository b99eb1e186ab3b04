import fc from "fast-check";
import { expect, it } from "vitest";
import { findCycle, graphOf, heaviestChains, heaviestPath, reversed, topologicalOrder, within } from "./graph.js";
import { Reachability } from "./reachability.js";

const ids = [..."abcdefgh"];
const edges = fc.array(fc.record({ ticketId: fc.constantFrom(...ids), dependsOnId: fc.constantFrom(...ids) }), {
  maxLength: 16,
});
const anyGraph = edges.map((all) => graphOf(ids, all));
const acyclic = edges.map((all) =>
  graphOf(
    ids.toReversed(),
    all.filter(({ ticketId, dependsOnId }) => ticketId > dependsOnId),
  ),
);
const check = (arbitrary, predicate) => fc.assert(fc.property(arbitrary, predicate), { seed: 4747, numRuns: 300 });

/** The slow and obvious way. */
const reaches = (graph, from, to, steps = ids.length) =>
  steps > 0 && graph.get(from).some((next) => next === to || reaches(graph, next, to, steps - 1));

it("finds a real cycle exactly when there is one", () => {
  check(anyGraph, (graph) => {
    const cycle = findCycle(graph);
    expect(cycle !== undefined).toBe(ids.some((id) => reaches(graph, id, id)));
    expect(cycle?.at(0)).toBe(cycle?.at(-1));
    for (const [index, id] of (cycle ?? []).slice(1).entries()) expect(graph.get(cycle[index])).toContain(id);
  });
});

it("orders dependencies first, and knows what reaches what", () => {
  check(acyclic, (graph) => {
    const order = topologicalOrder(graph);
    const reachability = new Reachability(graph);
    for (const from of ids) {
      const reached = ids.filter((to) => reaches(graph, from, to));
      expect(ids.filter((to) => to !== from && reachability.reaches(from, to))).toEqual(reached);
      expect(within(graph, [from], 99).size - 1).toBe(reached.length);
      for (const to of reached) expect(order.indexOf(to)).toBeLessThan(order.indexOf(from));
    }
  });
});

it("finds a chain that no other outweighs", () => {
  const weightOf = (id) => 1 + ((id.charCodeAt(0) * 7) % 5);
  check(acyclic, (graph) => {
    const heaviest = (id) => weightOf(id) + Math.max(0, ...reversed(graph).get(id).map(heaviest));
    const path = heaviestPath(heaviestChains(graph, weightOf));
    expect(path.reduce((sum, id) => sum + weightOf(id), 0)).toBe(Math.max(...ids.map(heaviest)));
    for (const [index, id] of path.slice(1).entries()) expect(graph.get(id)).toContain(path[index]);
  });
});
