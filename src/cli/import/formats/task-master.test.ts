import { expect, it } from "vitest";
import { toPlan } from "../to-plan.js";
import { fromTaskMaster } from "./task-master.js";
import { taskListsIn } from "./task-master-file.js";

const task = (id, more = {}) => ({ id, title: `Task ${id}`, status: "pending", dependencies: [], ...more });

function convert(file, options = {}) {
  const notes = [];
  const backlog = fromTaskMaster(taskListsIn(file), options.tag, (note) => notes.push(note));
  const { plan } = toPlan(backlog, { format: "task-master", name: "tasks.json" }, options, notes);
  const tickets = plan.epics.flatMap((epic) => epic.tickets).map(({ source, ...ticket }) => ticket);
  return { plan, tickets, notes, waits: Object.fromEntries(tickets.map(({ key, dependsOn }) => [key, dependsOn])) };
}

it("keeps texts, priorities, dependencies and subtasks of an untagged file", () => {
  const subtasks = [task(1, { status: "done", description: "Tables" }), task(2, { dependencies: [1] })];
  const { plan, tickets, notes } = convert({
    meta: { projectName: "Shop" },
    tasks: [
      task(1, {
        description: "Why",
        details: "How",
        testStrategy: "Try it",
        priority: "High",
        complexity: 7,
        subtasks,
      }),
      task("2", { description: "Then", details: "Like so", dependencies: ["1"], subtasks: [], priority: null }),
    ],
  });
  expect([plan.title, notes]).toEqual(["Shop", []]);
  expect(tickets).toEqual([
    {
      key: "1",
      title: "Task 1",
      description: "Why\n\nHow",
      priority: "high",
      complexity: "large",
      acceptanceCriteria: ["Try it"],
      steps: [
        { title: "Task 1", detail: "Status in Task Master: done.\n\nTables", completed: true },
        { title: "Task 2", detail: "Comes after step 1." },
      ],
    },
    {
      key: "2",
      title: "Task 2",
      description: "Then",
      dependsOn: ["1"],
      steps: [{ title: "Task 2", detail: "Like so" }],
    },
  ]);
});

it("makes an epic of each tag, whose ids do not mix, or of the one that is asked for", () => {
  const file = {
    master: { tasks: [task(1), task(2, { dependencies: [1] })], metadata: { description: "Main line" } },
    beta: { tasks: [task(1, { dependencies: [2] }), task(2)] },
  };
  const { plan, waits } = convert(file);
  expect(plan.epics).toMatchObject([{ title: "master", description: "Main line" }, { title: "beta" }]);
  expect(waits).toEqual({ "master/2": ["master/1"], "beta/1": ["beta/2"] });
  expect(convert(file, { tag: "beta" }).waits).toEqual({ 1: ["2"] });
  expect(() => convert(file, { tag: "gamma" })).toThrow("only: master, beta");
});

it("leaves out what has ended, unless asked", () => {
  const tasks = [task(1, { status: "done" }), task(2, { status: "cancelled" }), task(3, { dependencies: [1] })];
  expect(convert({ tasks })).toMatchObject({ tickets: [{ key: "3" }], notes: [expect.stringContaining("(1, 2)")] });
  const { tickets, waits } = convert({ tasks }, { includeDone: true });
  expect([tickets[0].tags, waits]).toEqual([["done"], { 3: ["1"] }]);
});

it("lifts dependencies between subtasks to their tasks, but not into a cycle", () => {
  const { waits, notes } = convert({
    tasks: [
      task(1, { subtasks: [task(1, { dependencies: ["2.1"] })] }),
      task(2, { subtasks: [task(1), task(2, { dependencies: ["1.1", "2.1"] })] }),
      task(3, { dependencies: ["2.2"] }),
    ],
  });
  expect(waits).toEqual({ 1: ["2"], 3: ["2"] });
  expect(notes).toEqual([expect.stringContaining("of 2 on 1: they would wait")]);
});

it("says all that it cannot carry over", () => {
  const odd = {
    status: "in-progress",
    priority: "asap",
    dependencies: [9],
    details: "x".repeat(40_000),
    assignee: "bot",
  };
  expect(convert({ tasks: [task(1, odd)] }).notes.join("\n")).toMatch(
    /"asap".*assignee.*1 \(in-progress\).*on master\/9, which is not in the source.*past 32000 characters/s,
  );
});

it.each(["deferred", "blocked", "review"])("holds back a task whose status is %s", (status) => {
  expect(convert({ tasks: [task(1, { status })] }).tickets).toMatchObject([
    { tags: [status], blockReason: expect.stringContaining(status) },
  ]);
});

it("keeps word complexities and relevant files", () => {
  const words = ["simple", "moderate", "complex", "very-complex", "7"];
  const relevantFiles = [{ path: "src/a.ts", action: "create", description: "The store" }, "README.md"];
  const { tickets, notes } = convert({ tasks: words.map((complexity, n) => task(n, { complexity, relevantFiles })) });
  expect([tickets.map(({ complexity }) => complexity), notes]).toEqual([
    ["small", "medium", "large", "xlarge", "large"],
    [],
  ]);
  expect(tickets[0].steps[0]).toMatchObject({
    detail: "- src/a.ts: The store",
    files: [
      { path: "src/a.ts", action: "create" },
      { path: "README.md", action: "reference" },
    ],
  });
});

it.each([
  [[], "no tasks"],
  [[task(1), task("1")], "Two tasks have the id 1"],
  [[{ id: 1 }], "master.tasks[0].title is required"],
  [[task(1, { dependencies: [2] }), task(2, { dependencies: [1] })], "cycle: 1, 2, 1"],
])("refuses bad tasks %#: $1", (tasks, cause) => {
  expect(() => convert({ master: { tasks } })).toThrow(cause);
});
