import { expect, it } from "vitest";
import { readPlan } from "./plan.js";

const planOf = (...tickets) => ({ title: "Plan", epics: [{ title: "Epic", tickets }] });

it("reads numbers as keys, one value as a list and an empty field as none, as YAML gives them", () => {
  const plan = readPlan(planOf({ key: 1, title: 2026, tags: null }, { title: "B", dependsOn: 1, steps: "Do it" }), []);
  expect(plan.epics[0].tickets).toEqual([
    { key: "1", title: "2026" },
    { title: "B", dependsOn: ["1"], steps: ["Do it"] },
  ]);
});

it("names the fields at the top that it passes over", () => {
  const notes = [];
  readPlan({ ...planOf(), type: "import_plan", "x-defaults": { priority: "low" } }, notes);
  expect(notes).toEqual([expect.stringContaining("x-defaults")]);
});

it.each([
  [{ title: "Plan", epics: [] }, "epics must not be empty"],
  [planOf({ description: "No title" }), "epics[0].tickets[0].title is required"],
  [planOf({ title: "A", priority: "urgent" }), "priority must be one of critical"],
  [planOf({ title: "A", depends_on: ["b"] }), "tickets[0].depends_on is no field of a plan"],
  [planOf({ title: "A", acceptanceCriteria: [{ "It says": "no" }] }), "Put quotes around"],
  [planOf({ key: "a", title: "A" }, { key: "a", title: "B" }), 'tickets[1]: the key "a" is used twice'],
  [planOf({ title: "A", dependsOn: ["b"] }), '"b", which is no ticket\'s key'],
  [planOf({ key: "a", title: "A", dependsOn: ["b"] }, { key: "b", title: "B", dependsOn: ["a"] }), "cycle: a, b, a"],
  [planOf({ title: "A", contracts: [{ path: "../api.yaml", role: "uses" }] }), "tickets[0].contracts"],
  [planOf(...Array(10_001).fill({ title: "A" })), "at most 10000 tickets"],
])("refuses bad plan %#: $1", (plan, cause) => {
  expect(() => readPlan(plan, [])).toThrow(cause);
});
