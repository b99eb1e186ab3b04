import { setImmediate } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { FairQueue } from "./fair-queue.js";

/** Jobs are named by their project's letter and a number, and run until `end`. */
function queueOf(slots, slotsPerProject, names) {
  const queue = new FairQueue({ slots, slotsPerProject, waitingPerProject: 10, whenFull: () => new Error("Full") });
  const running = new Map();
  for (const name of names.split(" ")) queue.run(name[0], () => new Promise((end) => running.set(name, end)));
  return async (ended?) => {
    await setImmediate();
    running.get(ended)?.();
    running.delete(ended);
    await setImmediate();
    return [...running.keys()].join(" ");
  };
}

describe("a fair queue", () => {
  it("lets projects take turns", async () => {
    const end = queueOf(1, 1, "a1 a2 a3 b1 b2");
    expect([await end("a1"), await end("a2"), await end("b1"), await end("a3")]).toEqual(["a2", "b1", "a3", "b2"]);
  });

  it("keeps slots from a project that could fill them all", async () => {
    expect(await queueOf(3, 2, "a1 a2 a3 b1")()).toBe("a1 a2 b1");
  });

  it("gives a free slot to the project that has the fewest", async () => {
    expect(await queueOf(4, 3, "a1 a2 b1 b2 a3 b3 c1")("a1")).toBe("a2 b1 b2 c1");
  });
});
