import { describe, expect, it } from "vitest";
import { CHECKLIST, KIRO, OPENSPEC, read, SPEC_KIT } from "../../../../test/harness/sources.js";

const titles = (some) => some.map(({ title }) => title);

describe("spec-kit", () => {
  it("makes phases epics in order, with [P] tasks side by side", () => {
    const { format, plan, waits, ticket } = read(SPEC_KIT);
    expect([format, plan.title]).toEqual(["spec-kit", "Book loans"]);
    expect(plan.epics).toMatchObject([{ title: "Phase 1: Setup", description: "**Purpose**: A place to start" }, {}]);
    expect(waits).toEqual({
      T002: [],
      T003: [],
      T004: ["T002", "T003"],
      T005: ["T002", "T004"],
      T006: ["T002", "T005"],
    });
    expect(ticket.T005).toMatchObject({
      title: "Add due dates to src/loan.ts, per docs/rules.md",
      tags: ["US1"],
      priority: "high",
    });
  });

  it("plans the files that tasks name", () => {
    const files = read(SPEC_KIT).tickets.map(({ steps = [] }) =>
      steps.flatMap(({ files = [] }) => files.map((file) => `${file.action} ${file.path}`)),
    );
    expect(files).toEqual([
      ["create src/loan.ts"],
      ["modify biome.json"],
      ["modify test/borrow.test.ts"],
      ["modify src/loan.ts", "reference docs/rules.md"],
      [],
    ]);
  });

  it("takes its neighbours, from the file or any folder above it, and names the boxes that are no tasks", () => {
    for (const path of ["specs/004-loans/tasks.md", "specs/004-loans", "specs", "."]) {
      const { plan, documents, notes } = read(SPEC_KIT, {}, path);
      expect(plan.description).toContain("Members borrow books.");
      expect(documents[0]).toEqual({ title: "plan.md", content: "# Plan\n\nOne table.\n", linked: true });
      expect(notes).toEqual([expect.stringContaining('2 under "Before merging"'), expect.stringContaining("(T001)")]);
    }
  });

  it("finds phases that are not called so", () => {
    const text = "## Phases\n### Setup\n#### Tests\n- [ ] T001 A\n### Polish\n- [ ] T002 B\n";
    expect(titles(read({ "tasks.md": text }).plan.epics)).toEqual(["Setup", "Polish"]);
  });

  it("keeps the order across finished work", () => {
    const text = "## Phase 1\n- [ ] T001 A\n## Phase 2\n- [x] T002 B\n## Phase 3\n- [ ] T003 C\n";
    expect(read({ "tasks.md": text }).waits).toEqual({ T001: [], T003: ["T001"] });
  });

  it.each([
    "- [ ] **T001: First**\n- [ ] **T002: Second**",
    "- [ ] [T001] First\n- [ ] [T002] - Second",
    "- T001: First\n- T002: Second",
    "### T001: First\n\n- [ ] A step\n\n### T002: Second\n\nProse",
  ])("reads tasks written as %j", (tasks) => {
    const { tickets, waits } = read({ "tasks.md": `## Phase 1\n\n${tasks}\n` });
    expect([titles(tickets), waits]).toEqual([["First", "Second"], { T001: [], T002: ["T001"] }]);
  });

  it("keeps the whole of a document that is longer than a text may be", () => {
    const long = "A line of the plan.\n".repeat(4000);
    const { plan, documents } = read({ "tasks.md": "- [ ] T001 A", "spec.md": long, "plan.md": long });
    expect(plan.description + documents.map(({ content }) => content).join("")).toBe(long + long);
  });
});

it("reads OpenSpec's tasks in order, with the proposal, the design and the specs", () => {
  const { format, plan, waits, documents, ticket } = read(OPENSPEC, {}, ".");
  expect([format, plan.title, titles(plan.epics)]).toEqual(["openspec", "add-fines", ["1. Model", "2. Screens"]]);
  expect([waits, titles(documents)]).toEqual([{ 1.1: [], 2.1: ["1.1"] }, ["design.md", "specs/fines/spec.md"]]);
  expect(plan.description).toContain("Books come back late.");
  expect(ticket["1.1"].steps[0].files).toEqual([{ path: "src/fine.ts", action: "create" }]);
});

it("gives a Kiro task its requirements as criteria, and lets nothing wait for an optional one", () => {
  const { format, plan, ticket, waits, notes } = read(KIRO);
  expect([format, titles(plan.epics)]).toEqual(["kiro", ["Implementation Plan", "2. Lend books", "3. Remind"]]);
  expect(waits).toEqual({ 1: [], 2.1: ["1"], 2.2: ["2.1"], 3.1: ["2.1"] });
  expect(ticket).toMatchObject({
    1: { acceptanceCriteria: ["WHEN a book is free THEN it SHALL be lent"], steps: [{ title: "Write the migration" }] },
    2.1: {
      acceptanceCriteria: [expect.stringContaining("lent"), expect.stringContaining("refused")],
      tags: ["in progress"],
    },
    2.2: { title: "Write more tests", acceptanceCriteria: [expect.stringContaining("late")], tags: ["optional"] },
  });
  expect(notes[0]).toContain("9.9 (task 2.1)");
});

describe("a checklist", () => {
  it("has headings as epics, boxes as tickets and nested boxes as steps, and invents nothing", () => {
    const { plan, tickets } = read({ "todo.md": CHECKLIST });
    expect(plan).toMatchObject({
      title: "Moving house",
      description: "Before June.",
      epics: [{ title: "Packing" }, { title: "On hold" }],
    });
    expect(tickets.map(({ source, ...ticket }) => ticket)).toEqual([
      {
        title: "Pack the kitchen, which takes longer than one thinks",
        steps: [
          { title: "Buy boxes", completed: true },
          { title: "Wrap the glasses", completed: false },
          { title: "Find paper", completed: false },
        ],
      },
      { title: "Pack the attic" },
      { title: "Paint the hall", tags: ["On hold"], blockReason: expect.stringContaining("On hold") },
    ]);
  });

  it("keeps ticked and struck boxes as history when asked", () => {
    const closed = read({ "todo.md": CHECKLIST }, { keepClosed: true }).tickets.map((ticket) => ticket.closed?.as);
    expect(closed).toEqual([undefined, "done", "cancelled", undefined, undefined]);
  });

  it("names a box that Markdown does not see, and takes no link for a box", () => {
    const { tickets, notes } = read({ "todo.md": "- [ ] One\n- [x](https://example.com)\n\n-[ ] Two\n" });
    expect([titles(tickets), notes]).toEqual([["One"], [expect.stringContaining("on line 4")]]);
  });

  it("refuses prose, and a list without boxes unless it is told", () => {
    expect(() => read({ "idea.md": "# Idea\n\nWe should: go.\n" })).toThrow(/`plan` prompt/);
    expect(() => read({ "idea.md": "- One\n- Two\n" })).toThrow("--from markdown");
    expect(titles(read({ "idea.md": "- One\n- Two\n" }, { from: "markdown" }).tickets)).toEqual(["One", "Two"]);
  });
});

describe.each(Object.entries({ SPEC_KIT, KIRO, OPENSPEC, CHECKLIST: { "todo.md": CHECKLIST } }))("%s", (_, files) => {
  const outline = ({ plan, tickets, waits }) => [
    titles(plan.epics),
    waits,
    tickets.map(({ title, steps, acceptanceCriteria, source }) => [title, steps, acceptanceCriteria, source]),
  ];
  it.each([
    ["a byte order mark and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["tabs", (text) => text.replace(/^( {2})+/gm, (indent) => "\t".repeat(indent.length / 2))],
    ["stars and a capital X", (text) => text.replace(/^( *)- /gm, "$1* ").replaceAll("[x]", "[X]")],
    ["a space at each line's end and no last newline", (text) => text.replaceAll("\n", " \n").trimEnd()],
    ["no-break spaces", (text) => text.replaceAll("[ ] ", "[\u00a0]\u00a0")],
  ])("reads the same when saved with %s", (_, save) => {
    const saved = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, save(text)]));
    expect(outline(read(saved))).toEqual(outline(read(files)));
  });
});
