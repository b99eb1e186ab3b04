import fc from "fast-check";
import { expect, it } from "vitest";
import { graphOf, within } from "../../graph/graph.js";
import { fileCreatedTwice, fileUsedBeforeCreated, unorderedFileOverlap } from "./file-checks.js";

const actions = fc.array(fc.constantFrom("create", "modify", "modify", "delete", "reference"), {
  minLength: 5,
  maxLength: 5,
});
const edges = fc.array(fc.tuple(fc.nat(4), fc.nat(4)), { maxLength: 14 });

it("finds a file problem exactly when some pair of tickets has one", () => {
  const property = fc.property(actions, edges, (all, pairs) => {
    const tickets = all.map((action, n) => ({
      id: `${n}`,
      ticketNumber: n,
      status: "pending",
      action,
      files: [{ path: "x", action }],
    }));
    const forward = pairs.filter(([a, b]) => a < b).map(([a, b]) => ({ ticketId: `${a}`, dependsOnId: `${b}` }));
    const graph = graphOf(Object.keys(all), forward);
    const follows = (a, b) => within(graph, [a.id], 9).has(b.id);
    const having = (...wanted) => tickets.filter(({ action }) => wanted.includes(action));
    const found = (check) =>
      check
        .run({ tickets, graph })
        .filter(Boolean)
        .map(({ entityId }) => entityId);

    const [creator, ...rivals] = having("create");
    const early = having("modify", "delete", "reference").filter((user) => creator && !follows(user, creator));
    const changers = having("modify", "delete");
    expect(found(fileCreatedTwice)).toEqual(rivals.map(({ id }) => id));
    expect(found(fileUsedBeforeCreated)).toEqual(early.map(({ id }) => id));
    expect(found(unorderedFileOverlap).length > 0).toBe(
      changers.some((a) => changers.some((b) => !follows(a, b) && !follows(b, a))),
    );
  });
  fc.assert(property, { seed: 4747, numRuns: 500 });
});
