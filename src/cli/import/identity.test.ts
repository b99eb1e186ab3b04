import { expect, it } from "vitest";
import { matchTickets } from "./identity.js";

/** "1:a 2:b" is two tasks, each an id and a title. */
const tasks = (text) => text.split(" ").map((task) => ({ id: task.split(":")[0], fingerprint: task.split(":")[1] }));

it.each([
  ["a task put in the middle", "1:a 2:b", "1:a 2:new 3:b", false, ["1", undefined, "2"]],
  ["a reworded task", "1:a 2:b", "1:a 2:c", false, ["1", "2"]],
  ["a title used twice", "1:a", "1:a 2:a", false, ["1", undefined]],
  ["a file written anew", "1:a 2:b 3:c", "1:a 2:x 3:y", false, ["1", undefined, undefined]],
  ["a tracker's issues, whatever their titles", "1:a 2:b", "1:x 2:y 3:a", true, ["1", "2", undefined]],
])("knows %s", (_, before, after, idsAreStable, expected) => {
  const sources = tasks(after);
  const matches = matchTickets(
    sources,
    tasks(before).map((source) => ({ source })),
    idsAreStable,
  );
  expect(sources.map((source) => matches.get(source)?.source.id)).toEqual(expected);
});
