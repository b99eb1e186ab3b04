import { describe, expect, it } from "vitest";
import { draftPlan, finish, readyPlan, ticket, touching } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();
const keysOf = ({ items }) => items.map(({ key }) => key);

/** a -> b, c -> d, and e alone. */
const diamond = () => [
  ticket("a", { estimatedMinutes: 10 }),
  ticket("b", { dependsOn: ["a"], complexity: "small" }),
  ticket("c", { dependsOn: ["a"], complexity: "large" }),
  ticket("d", { dependsOn: ["b", "c"] }),
  ticket("e", { title: 'End"] --> x; <b>\n%%{init}' }),
];

describe("search", () => {
  it("stems, splits identifiers, reads any script and ranks titles first", async () => {
    const { agent } = await service.newProject();
    const { ids, operate } = await draftPlan(agent, [
      ticket("body", { description: "Authenticating users on GitHub" }),
      ticket("title", { title: "Authentication middleware" }),
      ticket("code", {
        steps: [{ title: "Create JwtService", files: [{ path: "src/auth/jwt.service.ts", action: "create" }] }],
      }),
      ticket("world", {
        description: "用户登录功能 ЗАПРОС café การเข้าสู่ระบบ 🚀",
        acceptanceCriteria: ["Passwords are salted"],
      }),
    ]);
    const found = async (query) => keysOf(await agent.call("search", { query }));
    expect(await found("authenticate")).toEqual(["title", "body"]);
    expect(await found("authentication middleware")).toEqual(["title"]);
    expect(await found("github")).toEqual(["body"]);
    for (const query of ["JwtService", "jwtservice", "jwt.service.ts", "jwt"])
      expect(await found(query), query).toEqual(["code"]);
    for (const query of ["登录", "录", "запрос", "CAFE", "ระบบ", "🚀", "salt"])
      expect(await found(query), query).toEqual(["world"]);
    for (const query of ["登能", "'; drop table tickets; --", "x & !y | (z:*", "%", "\\", "the", "\0\ud800"])
      expect(await found(query), query).toEqual([]);
    await operate("ticket_general_actions", { ticketId: ids.title, title: "Renamed" });
    expect([await found("middleware"), await found("rename")]).toEqual([[], ["title"]]);
  });

  it("finds a ticket by its number and by the start of a word, and a tag in any case", async () => {
    const { agent } = await service.newProject();
    await draftPlan(agent, [
      ticket("mention", { title: "Retry 2 times, because of the proxy" }),
      ticket("login", { title: "Authentication for running jobs", tags: ["Security"] }),
      ticket("exact", { title: "Auth" }),
    ]);
    const found = async (filter) => keysOf(await agent.call("search", filter));
    for (const query of ["2", "#2"]) expect(await found({ query }), query).toEqual(["login", "mention"]);
    for (const query of ["#2 jobs", "authentica", "authenticatio", "runn"])
      expect(await found({ query }), query).toEqual(["login"]);
    expect(await found({ query: "auth" })).toEqual(["exact", "login"]);
    expect(await found({ query: "retry because" })).toEqual(["mention"]);
    expect(await found({ tags: ["SECURITY"] })).toEqual(["login"]);
  });

  it("reads a glob of many folders as one, and refuses one with too many wildcards", async () => {
    const { agent } = await service.newProject();
    await draftPlan(agent, [ticket("a", touching("src/deep/x.ts"))]);
    expect(keysOf(await agent.call("search", { files: Array(20).fill(`${"**/".repeat(160)}x.ts`) }))).toEqual(["a"]);
    for (const glob of ["**/a/".repeat(90), "*a".repeat(200), "{a,}".repeat(100)]) {
      expect((await agent.refusal("search", { files: [glob] })).code, glob).toBe("limit_exceeded");
    }
  });

  it("joins filters with AND and a filter's values with OR, over planned and recorded files", async () => {
    const { agent } = await service.newProject();
    const { ids } = await readyPlan(agent, [
      ticket("a", { ...touching("src/auth/deep/x.ts"), tags: ["security"], complexity: "large" }),
      ticket("b", { ...touching("src/auth/y.tsx"), priority: "low" }),
      ticket("c", { ...touching("app/(shop)/[id]/page.tsx"), tags: ["ui"] }),
    ]);
    await finish(agent, ids.c, { files: [{ path: "docs/shop.md", action: "created" }] });
    const found = async (filter) => keysOf(await agent.call("search", filter));
    expect(await found({ files: ["src/auth/**"] })).toEqual(["a", "b"]);
    expect(await found({ files: ["src/auth/**"], tags: ["security"] })).toEqual(["a"]);
    expect(await found({ files: ["src/auth/*.{ts,tsx}"] })).toEqual(["b"]);
    expect(await found({ files: ["**/*.md"] })).toEqual(["c"]);
    expect(await found({ files: ["app/(shop)/[id]/*", "(((", "{a,"] })).toEqual(["c"]);
    expect(await found({ tags: ["ui", "security"], status: ["ready", "pending"] })).toEqual(["a"]);
    expect(await found({ complexity: ["medium", "xlarge"], priority: ["low"] })).toEqual(["b"]);
  });
});

describe("get and list", () => {
  it("page, trim to fields, and say when a bare array has more", async () => {
    const { agent } = await service.newProject();
    const { specificationId, ids } = await readyPlan(agent, diamond());
    expect(
      await agent.call("list", { type: "tickets", specificationId, limit: 2, offset: 1, fields: ["status"] }),
    ).toEqual({
      items: [
        { id: ids.b, status: "pending" },
        { id: ids.c, status: "pending" },
      ],
      total: 5,
      nextOffset: 3,
    });
    expect(keysOf(await agent.call("list", { type: "tickets", status: ["ready"] }))).toEqual(["a", "e"]);
    const { content } = await agent.raw("get_blocked_tickets", { limit: 2 });
    expect(JSON.parse(content[0].text)).toMatchObject([{ blockedBy: [{ id: ids.a, status: "ready" }] }, {}]);
    expect(JSON.parse(content[1].text).nextOffset).toBe(2);
    expect((await agent.raw("get_next_actionable_tickets", { limit: 2 })).content).toHaveLength(1);
    expect((await agent.refusal("list", { type: "tickets", status: ["draft"] })).message).toMatch(
      /pending, ready, active, merging, done, cancelled/,
    );
  });

  it("keep odd text as it was sent, but for what Postgres cannot store", async () => {
    const { agent } = await service.newProject();
    const title = `'); drop table tickets; -- 🎉 \\ {"a": [1]} $1`;
    const { ids } = await draftPlan(agent, [
      ticket("a", { title, description: '{"json": true}', tags: [title, "NULL"], steps: ["x\0y\ud800"] }),
    ]);
    expect(await agent.call("get", { type: "ticket", id: ids.a })).toMatchObject({
      title,
      description: '{"json": true}',
      tags: [title, "NULL"],
      implementation: { steps: [{ title: "x\uFFFDy\uFFFD" }] },
    });
  });
});

describe("the graph", () => {
  it("gives the heaviest chain of unfinished tickets", async () => {
    const { agent } = await service.newProject();
    const { specificationId, ids } = await readyPlan(agent, diamond());
    expect(await agent.call("get_critical_path", { specificationId })).toMatchObject({
      path: [
        { id: ids.a, estimatedMinutes: 10 },
        { id: ids.c, estimatedMinutes: 240 },
        { id: ids.d, estimatedMinutes: 90 },
      ],
      length: 3,
      totalMinutes: 340,
    });
    await finish(agent, ids.a);
    await finish(agent, ids.c);
    expect((await agent.call("get_critical_path", { specificationId })).path.map(({ id }) => id)).toEqual([
      ids.b,
      ids.d,
    ]);
  });

  it("shows each ticket once, around one ticket and to a depth, and keeps a title from becoming syntax", async () => {
    const { agent } = await service.newProject();
    const { specificationId, ids } = await readyPlan(agent, diamond());
    const tree = (args = {}) => agent.call("get_dependency_tree", { specificationId, ...args });
    const numbers = async (args) => (await tree(args)).tickets.map(({ ticketNumber }) => ticketNumber).sort();
    expect(await tree()).toMatchObject({
      total: 5,
      roots: [ids.a, ids.e],
      tickets: { 0: { id: ids.a, dependsOn: [], blocks: [ids.b, ids.c] } },
    });
    expect(await numbers({ ticketId: ids.b })).toEqual([1, 2, 4]);
    expect(await numbers({ ticketId: "#4", depth: 1 })).toEqual([2, 3, 4]);
    expect((await tree({ format: "text" })).text.split("\n")).toHaveLength(5);
    const lines = (await tree({ format: "mermaid" })).text.split("\n");
    expect(lines.filter((line) => line.includes("-->"))).toHaveLength(4);
    for (const line of lines.slice(1)) expect(line).toMatch(/^ {2}t\d+( --> t\d+|\["[^"<>%[\]]*"\])$/);
  });

  it("gives one epic's tree, with the tickets next to it marked as from elsewhere", async () => {
    const { agent } = await service.newProject();
    const { specificationId, epicId, ids, operate } = await readyPlan(agent, [ticket("a"), ticket("apart")]);
    const tickets = [ticket("b", { dependsOn: [ids.a] }), ticket("c", { dependsOn: ["b"], notBefore: "2099-01-01" })];
    const { epicIds } = await operate("import_plan", { epics: [{ title: "Later", description: "Later", tickets }] });
    const tree = async (id) => (await agent.call("get_dependency_tree", { specificationId, epicId: id })).tickets;
    expect((await tree(epicIds[0])).map((each) => [each.title, each.epicId, each.notBefore])).toEqual([
      ["Ticket a", epicId, undefined],
      ["Ticket b", undefined, undefined],
      ["Ticket c", undefined, "2099-01-01T00:00:00.000Z"],
    ]);
    expect((await tree(epicId)).map(({ title }) => title).sort()).toEqual(["Ticket a", "Ticket apart", "Ticket b"]);
  });
});

describe("reports", () => {
  it("count, time, rank blockers, and list sessions and activity", async () => {
    const { agent, id: projectId } = await service.newProject();
    const { specificationId, epicId, ids } = await readyPlan(agent, diamond());
    await agent.call("start_work_session", { ticketId: ids.e });
    await agent.call("action_work_session", { ticketId: ids.e, blockReason: "No key" });
    await finish(agent, ids.a);
    const { sessionId, leaseExpiresAt } = await agent.call("start_work_session", { ticketId: ids.b, agent: "one" });
    const planning = await draftPlan(agent, [ticket("z")]);
    const report = (type, more = {}) =>
      agent.call("get_report", { type, scope: "specification", scopeId: specificationId, ...more });

    expect(await report("implementation")).toMatchObject({
      counts: { pending: 2, ready: 1, active: 1, done: 1 },
      progress: 20,
      ticketsPerDay: 1,
      epics: [{ id: epicId, progress: 20, status: "in_progress" }],
    });
    expect((await report("implementation", { until: "2020-01-01" })).days).toEqual([]);
    const time = await report("time", { scope: "epic", scopeId: epicId });
    expect(time).toMatchObject({
      estimatedMinutes: 460,
      epics: [{ estimatedMinutes: 460 }],
      tickets: { 0: { estimatedMinutes: 10 }, 3: { actualMinutes: 0 } },
    });
    expect((await report("blockers")).items).toMatchObject([
      { id: ids.b, waiting: 1 },
      { id: ids.c, waiting: 1 },
      { id: ids.e, waiting: 0, reason: "No key" },
    ]);
    expect(await agent.call("get_report", { type: "sessions" })).toMatchObject({
      planningSessions: [{ specificationId: planning.specificationId }],
      workSessions: [{ id: sessionId, agent: "one", leaseExpiresAt }],
    });
    expect((await agent.refusal("get_report", { type: "sessions", scope: "epic", scopeId: epicId })).message).toContain(
      `scope: "project", scopeId: "${projectId}"`,
    );
    expect((await report("activity", { limit: 2, since: "2020-01-01T00:00:00Z" })).items).toMatchObject([
      { type: "ticket.claimed", actor: "agents", entityId: ids.b },
      { type: "ticket.completed" },
    ]);
    expect((await agent.refusal("get_report", { type: "time", since: "yesterday" })).message).toMatch(/since/);
  });
});

describe("pull requests and feedback", () => {
  it("link one http(s) URL once, to a ticket that has been started", async () => {
    const { agent } = await service.newProject();
    const { ids } = await readyPlan(agent, [ticket("a")]);
    const link = (url) => agent.attempt("link_pull_request", { ticketId: ids.a, url });
    const url = "https://gitlab.example.com/team/sub/api/-/merge_requests/12";
    expect((await link(url)).error.code).toBe("invalid_state");
    await finish(agent, ids.a);
    const { result } = await link(url);
    expect(result).toMatchObject({ ticketId: ids.a, url, provider: "gitlab", repository: "team/sub/api", number: 12 });
    expect((await link(url)).result).toEqual(result);
    expect((await link("javascript:alert(1)")).error.code).toBe("invalid_arguments");
    expect((await agent.call("get", { type: "ticket", id: ids.a })).pullRequests).toHaveLength(1);
  });

  it("submit, list, get and resolve", async () => {
    const { agent } = await service.newProject();
    const { id } = await agent.call("feedback", {
      operation: "submit",
      category: "bug",
      summary: "Slow",
      details: "Very",
    });
    expect(await agent.call("feedback", { operation: "list" })).toMatchObject([
      { id, category: "bug", summary: "Slow", status: "open", createdAt: expect.any(String) },
    ]);
    await agent.call("feedback", { operation: "resolve", id });
    expect(await agent.call("feedback", { operation: "get", id })).toMatchObject({
      details: "Very",
      status: "resolved",
    });
    expect(await agent.call("feedback", { operation: "list", status: "open" })).toEqual([]);
  });
});
