import { expect, test } from "vitest";
import { runningTotals } from "./running-totals.js";

const NOW = Date.parse("2026-03-05T10:00:00Z");
const pairs = (days) => runningTotals(days, NOW).map(({ planned, done }) => `${done}/${planned}`);

test("open work runs from zero to today, flat over quiet days", () => {
  const days = [
    { date: "2026-03-01", created: 4, completed: 1 },
    { date: "2026-03-03", created: 1, completed: 2 },
  ];
  expect(pairs(days)).toEqual(["0/0", "1/4", "1/4", "3/5", "3/5", "3/5"]);
});

test("finished work ends on its last day", () => {
  expect(pairs([{ date: "2026-03-01", created: 2, completed: 2 }])).toEqual(["0/0", "2/2"]);
});

test("no days give no points", () => {
  expect(pairs([])).toEqual([]);
});
