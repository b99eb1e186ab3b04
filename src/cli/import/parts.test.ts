import fc from "fast-check";
import { expect, it } from "vitest";
import { inParts } from "./parts.js";

it("sends every ticket once, and none in an earlier part than one that it waits for", () => {
  // Each weighs about a third of a part.
  const steps = Array(30_000).fill("s");
  const order = fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 6, 7], { minLength: 8 });
  const property = fc.property(order, fc.array(fc.tuple(fc.nat(7), fc.nat(7))), (numbers, pairs) => {
    const tickets = numbers.map((n) => ({
      key: `${n}`,
      steps,
      dependsOn: pairs.filter(([a, b]) => a === n && b < a).map(([, b]) => `${b}`),
    }));
    const parts = inParts([], tickets);
    const partOf = (key) => parts.findIndex((part) => part.tickets.some((ticket) => ticket.key === key));
    expect(parts.map((part) => part.tickets.length)).toEqual([3, 3, 2]);
    for (const { key, dependsOn } of tickets)
      expect(partOf(key)).toBeGreaterThanOrEqual(Math.max(0, ...dependsOn.map(partOf)));
  });
  fc.assert(property, { seed: 2020, numRuns: 20 });
});
