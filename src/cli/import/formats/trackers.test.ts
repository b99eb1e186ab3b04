import { describe, expect, it } from "vitest";
import { bead, jsonLines, linked, read } from "../../../../test/harness/sources.js";

const beads = (issues, options = {}) => read({ ".beads/issues.jsonl": jsonLines(...issues) }, options, ".");
const childOf = (id, ...more) => ({ dependencies: [...linked("parent-child", id), ...more.flat()] });

describe("Beads", () => {
  it("keeps epics, priorities, labels, criteria and comments", () => {
    const comments = [{ id: 1, author: "reviewer", text: "Soon", created_at: "2026-01-02T03:00:00.123456789+01:00" }];
    const fields = {
      priority: 0,
      labels: ["api"],
      issue_type: "bug",
      acceptance_criteria: "- [ ] One\n- Two",
      design: "So",
      comments,
    };
    const { plan, notes } = beads([
      bead("e", { issue_type: "epic", description: "Why" }),
      bead("a", { ...fields, ...childOf("e") }),
      bead("b", { priority: 4, due_at: "2027-01-01" }),
    ]);
    expect(plan.epics).toMatchObject([
      {
        title: "Issue e",
        description: "Why",
        tickets: [
          {
            key: "a",
            priority: "critical",
            tags: ["api", "bug"],
            acceptanceCriteria: ["One", "Two"],
            description: "## Design\n\nSo",
            comments: [{ author: "reviewer", text: "Soon", createdAt: "2026-01-02T02:00:00.123Z" }],
          },
        ],
      },
      { tickets: [{ key: "b", priority: "low" }] },
    ]);
    expect(notes).toEqual([expect.stringContaining("due_at")]);
  });

  it("gives each kind of dependency its meaning", () => {
    const { waits, ticket, notes } = beads([
      bead("base"),
      bead("epic", { issue_type: "epic", dependencies: linked("blocks", "base") }),
      bead("parent", childOf("epic")),
      bead("child", childOf("parent")),
      bead("after-epic", { dependencies: linked("blocks", "epic") }),
      bead("fan-in", { dependencies: linked("waits-for", "parent") }),
      bead("fallback", { dependencies: linked("conditional-blocks", "base") }),
      bead("found", {
        dependencies: [
          ...linked("discovered-from", "base"),
          ...linked("related", "child"),
          ...linked("blocks", "gone"),
        ],
      }),
    ]);
    expect(waits).toEqual({
      base: [],
      parent: ["base", "child"],
      child: ["base"],
      "after-epic": ["child", "parent"],
      "fan-in": ["child"],
      fallback: ["base"],
      found: [],
    });
    expect(ticket.fallback.blockReason).toContain("only if base fails");
    expect(ticket.found).toMatchObject({
      discoveredFrom: "base",
      description: expect.stringContaining("related: child"),
    });
    expect(notes.join()).toMatch(/related.*found on gone/);
  });

  it("lets a stated dependency win over a parent's wait, and refuses a stated cycle", () => {
    expect(beads([bead("p"), bead("c", childOf("p", linked("blocks", "p")))]).waits).toEqual({ p: [], c: ["p"] });
    const circle = [
      bead("a", { dependencies: linked("blocks", "b") }),
      bead("b", { dependencies: linked("blocks", "a") }),
    ];
    expect(() => beads(circle)).toThrow("cycle: a, b, a");
  });

  it("gives each status its meaning", () => {
    const { ticket, tickets } = beads(
      [
        ...["blocked", "deferred", "pinned", "in_qa", "in_progress", "tombstone"].map((status) =>
          bead(status, { status }),
        ),
        bead("later", { status: "deferred", defer_until: "2099-01-01T00:00:00Z" }),
        bead("under", childOf("deferred")),
        bead("done", { status: "closed", closed_at: "2026-01-01T00:00:00Z" }),
        bead("dropped", { status: "closed", close_reason: "Won't fix" }),
      ],
      { keepClosed: true },
    );
    expect(tickets.flatMap(({ key, blockReason }) => (blockReason ? key : []))).toEqual([
      "blocked",
      "deferred",
      "pinned",
      "in_qa",
      "under",
    ]);
    expect(ticket).toMatchObject({
      later: { notBefore: "2099-01-01T00:00:00.000Z" },
      done: { closed: { as: "done", at: "2026-01-01T00:00:00.000Z" } },
      dropped: { closed: { as: "cancelled", reason: "Won't fix" } },
    });
    expect(ticket.tombstone).toBeUndefined();
  });

  it("reads the list that bd list prints", () => {
    expect(read({ "list.json": JSON.stringify([bead("a")], null, 2) })).toMatchObject({
      format: "beads",
      waits: { a: [] },
    });
  });

  it("takes the newer of two lines for one issue", () => {
    const versions = [
      bead("a", { title: "New", updated_at: "2026-02-01T00:00:00Z" }),
      bead("a", { updated_at: "2026-01-01T00:00:00Z" }),
    ];
    expect(beads(versions).tickets).toMatchObject([{ title: "New" }]);
  });

  it.each([
    ["<<<<<<< HEAD", "Line 2 is the marker of a merge conflict"],
    ['{"id": "b", "tit', "Line 2 is not JSON"],
    ['{"id": "b"}', "Line 2: title is required"],
  ])("refuses the line %s", (line, cause) => {
    expect(() => read({ "issues.jsonl": jsonLines(bead("a")) + line })).toThrow(cause);
  });
});

it("reads Backlog.md's criteria, dependencies, milestones, subtasks and comments", () => {
  const file = (fields, body = "") => `---\n${fields}\n---\n\n${body}`;
  const body = `## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
Lend books.
<!-- SECTION:DESCRIPTION:END -->

## Acceptance Criteria
<!-- AC:BEGIN -->
- [ ] #1 A free book is lent
- [x] #2 A lent one is not
<!-- AC:END -->

## Implementation Plan

1. Add the table

## Comments

<!-- COMMENTS:BEGIN -->
author: @reviewer
created: 2026-01-02 10:00
---
Mind the fines.
---
<!-- COMMENTS:END -->
`;
  const files = {
    "backlog/config.yml": 'project_name: "Library"\ndefault_status: "Inbox"\n',
    "backlog/milestones/m-1 - First.md": file("id: m-1\ntitle: First", "## Description\n\nThe least that works."),
    "backlog/tasks/task-4 - Lend.md": file(
      "id: TASK-4\ntitle: Lend\nstatus: Inbox\nassignee: [@agent]\nmilestone: m-1\npriority: high\ndependencies:\n  - task-002\n  - task-1",
      body,
    ).replaceAll("\n", "\r\n"),
    "backlog/tasks/task-4.10 - Form.md": file(
      "id: TASK-4.10\ntitle: Form\nstatus: To Do\nparent_task_id: '4'\nlabels:",
    ),
    "backlog/tasks/task-2 - Shelves.md": file("id: TASK-2\ntitle: Shelves\nstatus: In Review"),
    "backlog/completed/task-1 - Start.md": file("id: TASK-1\ntitle: Start\nstatus: Done"),
    "backlog/drafts/draft-1 - Fines.md": file("id: DRAFT-1\ntitle: Fines"),
  };
  const { plan, ticket, waits } = read(files, {}, ".");
  expect(plan).toMatchObject({
    title: "Library",
    epics: [{}, { title: "First", description: "The least that works.", tickets: [{}, {}] }],
  });
  expect(waits).toEqual({ "TASK-2": [], "TASK-4": ["TASK-2", "TASK-4.10"], "TASK-4.10": ["TASK-2"], "DRAFT-1": [] });
  expect(ticket["TASK-4"]).toMatchObject({
    description: "Lend books.",
    priority: "high",
    assignee: "@agent",
    steps: [{ title: "Add the table" }],
    acceptanceCriteria: ["A free book is lent", "A lent one is not"],
    comments: [{ author: "@reviewer", text: "Mind the fines.", createdAt: "2026-01-02T10:00:00.000Z" }],
  });
  expect(Object.keys(ticket).filter((key) => ticket[key].blockReason)).toEqual(["TASK-2", "DRAFT-1"]);
  const broken = { ...files, "backlog/tasks/task-9 - Bad.md": file("id: TASK-9\ntitle: Fix: this") };
  expect(() => read(broken, {}, "backlog")).toThrow(/task-9 - Bad.md: .*line 3/);
});

describe("gh issue list", () => {
  const issue = (number, more = {}) => ({
    number,
    title: `Issue ${number}`,
    state: "OPEN",
    url: `https://github.com/acme/books/issues/${number}`,
    ...more,
  });

  it("keeps labels, milestones and the link back, oldest first", () => {
    const body = "Why\r\n\r\n- [ ] A step\r\n\r\n## Acceptance criteria\r\n\r\n- [ ] It works";
    const issues = [
      issue(3, { state: "CLOSED", stateReason: "NOT_PLANNED" }),
      issue(2, { labels: [{ name: "status: blocked" }], milestone: null }),
      issue(1, { body, labels: [{ name: "bug" }, { name: "P1" }], milestone: { title: "v1", description: "First" } }),
    ];
    const { plan, name, notes } = read(
      { "list.json": JSON.stringify(issues) },
      { keepClosed: true, source: undefined },
    );
    expect([name, notes]).toEqual(["github.com/acme/books", []]);
    expect(plan.epics).toMatchObject([
      {
        title: "v1",
        description: "First",
        tickets: [
          {
            tags: ["bug", "P1"],
            priority: "high",
            acceptanceCriteria: ["It works"],
            steps: [{ title: "A step" }],
            source: { id: "1", url: issues[2].url },
          },
        ],
      },
      { tickets: [{ blockReason: expect.stringContaining("blocked") }, { closed: { as: "cancelled" } }] },
    ]);
  });

  it("says which fields to ask gh for, and takes no link but a web address", () => {
    expect(read({ "list.json": '[{"number": 1, "title": "A"}]' }).notes[0]).toContain("--json number,title,body");
    expect(() => read({ "list.json": JSON.stringify([issue(1, { url: "javascript:alert(1)" })]) })).toThrow(
      "url must be an http",
    );
  });
});

it.each([
  ["data.csv", "id,title\n1,A\n"],
  ["other.json", '{"name": "x"}'],
  ["list.json", '[{"a": 1}]'],
  ["notes.txt", "First: this. Then: that.\nAnd more"],
  ["empty.yaml", ""],
])("names the formats for %s", (name, text) => {
  expect(() => read({ [name]: text })).toThrow(
    /spec-kit.*OpenSpec.*Kiro.*checklist.*Beads.*Backlog.md.*gh issue list.*Task Master/,
  );
});

it("asks which of several sources in a folder is meant, unless --from says", () => {
  const files = { ".beads/issues.jsonl": jsonLines(bead("a")), ".kiro/specs/x/tasks.md": "- [ ] 1. A" };
  expect(() => read(files, {}, ".")).toThrow("several sources");
  expect(read(files, { from: "Kiro" }, ".").format).toBe("kiro");
  expect(() => read(files, { from: "jira" })).toThrow('--from does not know "jira"');
});
