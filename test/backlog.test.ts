import { describe, expect, it } from "vitest";
import { connect } from "./harness/client.js";
import { claimedChange, path } from "./harness/contracts.js";
import { compatible } from "./harness/documents.js";
import { draftPlan, EVIDENCE, finish, readyPlan, statusOf, ticket, touching } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();
const change = (client, operation, args) => client.call("ticket", { operation, ...args });
const refuse = (client, operation, args) => client.refusal("ticket", { operation, ...args });
const threadOf = async (client, ticketId) => (await client.call("list", { type: "comments", ticketId })).items;
const review = (client, specificationId, action, more = {}) =>
  client.attempt("review_specification", { specificationId, action, ...more });
const chain = () => [ticket("a"), ticket("b", { dependsOn: ["a"] }), ticket("c", { dependsOn: ["b"] })];

describe("the inbox", () => {
  it("takes one task in two calls, and never closes", async () => {
    const { agent, admin } = await service.newProject();
    const claim = await change(agent, "create", { title: "Fix the typo", claim: true, agent: "one" });
    expect(claim).toMatchObject({
      ticket: { status: "active", claim: { agent: "one" } },
      specification: { kind: "inbox" },
    });
    const done = await agent.call("complete_work_session", {
      ticketId: "#1",
      sessionId: claim.sessionId,
      summary: "Fixed",
    });
    expect(done).toMatchObject({ ticket: { status: "done" }, specification: { status: "in_progress" } });
    const { id: specificationId } = claim.specification;
    expect((await change(agent, "create", { title: "Another", discoveredFrom: "#1" })).ticket).toMatchObject({
      specificationId,
      status: "ready",
      dependsOn: [],
      discoveredFrom: claim.ticket.id,
    });
    expect((await review(admin, specificationId, "archive")).error.message).toMatch(/inbox is always open/);
    expect((await agent.refusal("reopen_specification", { specificationId })).code).toBe("invalid_state");
    const early = await refuse(agent, "create", { title: "Early", dependsOn: ["#2"], claim: true });
    expect(early.message).toMatch(/not created.*Waits for #2.*without claim/);
    expect((await agent.call("list", { type: "tickets" })).total).toBe(2);
  });

  it("costs a worker under 1,500 bytes of results, and 9,000 of tools", async () => {
    const { tokens } = await service.newProject();
    const worker = await connect(service.url, tokens.admin, "/mcp?toolsets=work");
    const created = await worker.raw("ticket", {
      operation: "create",
      title: "Fix the typo in the README",
      claim: true,
    });
    const { sessionId } = JSON.parse(created.content[0].text);
    const completed = await worker.raw("complete_work_session", { ticketId: "#1", sessionId, summary: "Fixed it" });
    expect(JSON.parse(completed.content[0].text).ticket.status).toBe("done");
    expect(JSON.stringify([created, completed]).length).toBeLessThan(1500);
    const listed = JSON.stringify({ jsonrpc: "2.0", id: 1, result: await worker.mcp.listTools() });
    expect(Buffer.byteLength(listed)).toBeLessThanOrEqual(9000);
    await change(worker, "create", { title: "Next", description: "Long" });
    expect(Object.keys((await change(worker, "edit", { ticketId: "#2", addTags: ["x"] })).ticket).sort()).toEqual([
      "id",
      "status",
      "tags",
      "ticketNumber",
      "title",
    ]);
  });
});

describe("edit", () => {
  it("is the holder's or an admin's while a ticket is held, and the holder hears of an admin's", async () => {
    const { agent, admin, newClient } = await service.newProject();
    const { ids } = await readyPlan(agent, [ticket("a")]);
    const ticketId = ids.a;
    const { sessionId } = await agent.call("start_work_session", { agent: "one" });
    expect((await refuse(await newClient(), "edit", { ticketId, title: "Mine" })).code).toBe("already_claimed");
    expect((await refuse(agent, "cancel", { ticketId, agent: "two", reason: "Mine" })).code).toBe("already_claimed");
    await change(agent, "edit", { ticketId, sessionId, priority: "high" });
    await change(admin, "edit", { ticketId, addCriteria: ["It is fast"] });
    expect(await agent.call("action_work_session", { ticketId, sessionId, notes: "On it" })).toMatchObject({
      newComments: [{ kind: "notice", author: "admin", text: expect.stringMatching(/addCriteria/) }],
      missing: { acceptanceCriteria: [{ id: "ac-0" }, { id: "ac-1" }] },
    });
  });

  it("defers, assigns and moves a ticket, and takes each back", async () => {
    const { agent, newClient } = await service.newProject();
    const plan = await readyPlan(agent, [ticket("a"), ticket("b")]);
    const edit = async (args) => (await change(agent, "edit", { ticketId: plan.ids.a, ...args })).ticket;
    expect(await edit({ notBefore: "2099-01-01" })).toMatchObject({
      status: "pending",
      notBefore: "2099-01-01T00:00:00.000Z",
    });
    expect((await agent.call("get_blocked_tickets"))[0].reason).toMatch(/Deferred until 2099/);
    expect((await edit({ clear: ["notBefore"], assignee: "Mobile" })).status).toBe("ready");
    expect((await agent.call("start_work_session")).ticket.id).toBe(plan.ids.b);
    const mobile = await newClient("write", "mobile");
    expect((await mobile.call("start_work_session")).ticket.id).toBe(plan.ids.a);
    await mobile.call("action_work_session", { ticketId: plan.ids.a, release: true });

    const other = await draftPlan(agent, [ticket("z")]);
    expect(await edit({ epicId: other.epicId })).toMatchObject({
      specificationId: other.specificationId,
      status: "pending",
    });
    expect((await review(agent, plan.specificationId, "show")).result).toMatchObject({
      specification: { ticketCount: 1 },
      dropped: [{ kind: "moved", ticketNumber: 1 }],
    });
    const { ticket: bare } = await change(agent, "create", { title: "Bare" });
    expect((await refuse(agent, "edit", { ticketId: bare.id, epicId: plan.epicId })).code).toBe("gate_failed");
  });

  it("lets one feature wait for another, and refuses a cycle through both", async () => {
    const { agent } = await service.newProject();
    const api = await readyPlan(agent, [ticket("a")]);
    const web = await readyPlan(agent, [ticket("w")]);
    expect((await change(agent, "edit", { ticketId: "#2", addDependsOn: ["#1"] })).ticket.status).toBe("pending");
    expect(await refuse(agent, "edit", { ticketId: "#1", addDependsOn: ["#2"] })).toMatchObject({
      code: "cycle",
      path: [api.ids.a, web.ids.w, api.ids.a],
    });
    const { specificationId } = web;
    const outside = { id: api.ids.a, specificationId: api.specificationId };
    expect((await agent.call("get_critical_path", { specificationId })).path).toMatchObject([
      outside,
      { id: web.ids.w },
    ]);
    expect((await agent.call("get_dependency_tree", { specificationId })).tickets).toMatchObject([
      outside,
      { dependsOn: [api.ids.a] },
    ]);
    expect(
      (await agent.call("get_dependency_tree", { specificationId: api.specificationId })).tickets[0].blocks,
    ).toEqual([web.ids.w]);
    expect((await agent.call("get_report", { type: "blockers", scopeId: specificationId })).items).toMatchObject([
      { ...outside, waiting: 1 },
    ]);
    expect(await agent.call("start_work_session", { specificationId })).toMatchObject({
      next: "wait",
      reason: expect.stringMatching(/#1/),
    });
    expect((await finish(agent, api.ids.a)).unblocked).toMatchObject([{ id: web.ids.w }]);
  });

  it("keeps two repositories' files apart, and hands a specification's repository down", async () => {
    const { agent, asAdmin } = await service.newProject();
    const shared = touching("package.json");
    const { ids, operate } = await readyPlan(agent, [
      ticket("a", shared),
      ticket("b", shared),
      ticket("c", { ...shared, repository: "acme/web" }),
    ]);
    await operate("update_spec", { repository: "acme/api" });
    const claim = async (filter = {}) => (await agent.call("start_work_session", filter)).ticket?.id;
    expect([await claim({ repository: "acme/api" }), await claim(), await claim()]).toEqual([ids.a, ids.c, undefined]);
    expect((await agent.call("search", { repository: "acme/api" })).total).toBe(2);
    expect((await asAdmin("GET", "/api/v1/repositories")).body.items).toEqual([
      { name: "acme/api", specifications: 1, tickets: 2, open: 2, merging: 0 },
      { name: "acme/web", specifications: 0, tickets: 1, open: 1, merging: 0 },
    ]);
    const specificationsIn = async (repository) =>
      (await agent.call("list", { type: "specifications", repository })).total;
    expect([await specificationsIn("acme/api"), await specificationsIn("acme/shop")]).toEqual([1, 0]);
  });

  it("lets each repository of a plan create its own file of one name", async () => {
    const { agent } = await service.newProject();
    const creating = (key, repository) => ticket(key, { ...touching("Dockerfile", "create"), repository });
    const { ids, operate } = await draftPlan(agent, [
      creating("a", "acme/api"),
      creating("b", "acme/api"),
      creating("c", "acme/web"),
    ]);
    expect((await operate("get_planning_status")).findings).toMatchObject([
      { check: "file-created-twice", entityId: ids.b },
    ]);
    await operate("elect_file_creator", { path: "Dockerfile", ticketId: ids.a });
    expect((await operate("get_planning_status")).findings).toEqual([]);
    expect(await agent.call("get", { type: "ticket", id: ids.c })).toMatchObject({
      dependsOn: [],
      implementation: { steps: [{ files: [{ action: "create" }] }] },
    });
  });
});

describe("split", () => {
  it("puts the parts in a held ticket's place, with its history and all that was still open", async () => {
    const { agent } = await service.newProject();
    const large = {
      dependsOn: ["a"],
      priority: "high",
      acceptanceCriteria: ["One", "Two", "Three"],
      testCommands: ["npm test", "lint"],
    };
    const { ids, specificationId } = await readyPlan(agent, chain().with(1, ticket("b", large)));
    await finish(agent, ids.a);
    const { sessionId } = await agent.call("start_work_session", { agent: "one" });
    await agent.call("action_work_session", {
      ticketId: ids.b,
      notes: "Too much",
      acceptanceCriteria: [{ id: "ac-0", validated: true }],
    });
    await change(agent, "comment", { ticketId: ids.b, text: "Splitting it" });
    const { tickets } = await change(agent, "split", {
      ticketId: ids.b,
      sessionId,
      tickets: [
        ticket("x", { acceptanceCriteria: ["Two"] }),
        { title: "The rest", steps: ["Do it"], dependsOn: ["x", "#2"] },
      ],
    });
    const [x, rest] = tickets;
    expect(tickets).toMatchObject([
      { status: "ready", priority: "high", dependsOn: [ids.a], splitFrom: ids.b },
      {
        status: "pending",
        description: "Build b",
        acceptanceCriteria: [{ description: "Three" }],
        testCommands: ["lint"],
      },
    ]);
    expect((await agent.call("get", { type: "ticket", id: ids.c })).dependsOn.sort()).toEqual([x.id, rest.id].sort());
    expect((await agent.refusal("complete_work_session", { ticketId: ids.b, ...EVIDENCE })).message).toMatch(
      /is cancelled/,
    );
    expect(await agent.call("start_work_session")).toMatchObject({
      ticket: { id: x.id },
      previousAttempts: [{ id: sessionId, notes: ["Too much"] }],
      thread: [{ text: "Splitting it" }, { text: expect.stringMatching(/split into #4, #5/) }],
      specification: { id: specificationId, ticketCount: 4, cancelledTicketCount: 1 },
    });
    expect((await refuse(agent, "create", { title: "Late", dependsOn: [ids.b] })).message).toMatch(/name its parts/);
  });

  it("hands the contract and its proposal to a part, and stores nothing of a part that is incomplete", async () => {
    const { agent, ticketId, propose, stored } = await claimedChange(service);
    await propose(compatible());
    expect((await refuse(agent, "split", { ticketId, tickets: [{ title: "Vague" }, ticket("y")] })).code).toBe(
      "gate_failed",
    );
    expect(await statusOf(agent, ticketId)).toBe("active");
    const { tickets } = await change(agent, "split", { ticketId, tickets: [ticket("x"), ticket("y")] });
    expect(tickets.map(({ contracts }) => contracts)).toEqual([[], [{ path, role: "changes" }]]);
    await finish(agent, tickets[1].id);
    expect(await stored()).toBe(compatible());
  });
});

describe("cancel and reopen", () => {
  it("keep the order of a chain, the progress figures and the dependents informed", async () => {
    const { agent } = await service.newProject();
    const { ids, specificationId } = await readyPlan(agent, chain());
    const statuses = () => Promise.all([ids.a, ids.b, ids.c].map((id) => statusOf(agent, id)));
    await change(agent, "cancel", { ticketId: ids.b, reason: "Not needed" });
    expect(await statuses()).toEqual(["ready", "cancelled", "pending"]);
    expect(await threadOf(agent, ids.c)).toMatchObject([
      { kind: "notice", text: expect.stringMatching(/#2.*Not needed/) },
    ]);
    expect(await finish(agent, ids.a)).toMatchObject({ unblocked: [{ id: ids.c }], specification: { progress: 50 } });
    expect((await refuse(agent, "cancel", { ticketId: ids.a, reason: "Too late" })).message).toMatch(/is done.*reopen/);

    await change(agent, "reopen", { ticketId: ids.b, reason: "Needed after all" });
    expect(await statuses()).toEqual(["done", "ready", "pending"]);
    expect((await review(agent, specificationId, "show")).result.dropped).toEqual([]);
    await finish(agent, ids.b, { steps: [{ index: 0, completed: true }] });
    await agent.call("start_work_session", { ticketId: ids.c });
    expect((await change(agent, "reopen", { ticketId: ids.b, reason: "CI failed" })).ticket).toMatchObject({
      implementation: { steps: [{ completed: false }] },
      acceptanceCriteria: [{ validated: false }],
      testResults: [],
    });
    const { newComments } = await agent.call("action_work_session", { ticketId: ids.c, notes: "Going on" });
    expect(newComments).toMatchObject([{ text: expect.stringMatching(/#2.*CI failed/) }]);
  });

  it("end a specification with its last ticket, and take a completed one up again, but not an archived one", async () => {
    const { agent, admin } = await service.newProject();
    const { ids, specificationId } = await readyPlan(agent, [ticket("a"), ticket("b")]);
    const status = async () => (await agent.call("get", { type: "specification", id: specificationId })).status;
    await finish(agent, ids.a);
    const { sessionId } = await agent.call("start_work_session");
    await change(admin, "cancel", { ticketId: ids.b, reason: "Dropped" });
    expect(await agent.refusal("action_work_session", { ticketId: ids.b, sessionId, notes: "…" })).toMatchObject({
      code: "session_superseded",
      status: "cancelled",
    });
    expect(await status()).toBe("ready_for_review");
    for (const action of ["start", "approve", "complete"]) await review(admin, specificationId, action);
    expect((await change(agent, "reopen", { ticketId: ids.a, reason: "A bug" })).ticket.status).toBe("ready");
    expect(await status()).toBe("in_progress");
    await review(admin, specificationId, "archive");
    expect((await refuse(agent, "reopen", { ticketId: ids.b, reason: "…" })).message).toMatch(/archived/);
  });
});

describe("the review", () => {
  it("shows a test that its holder removed in one call, and the thread says why", async () => {
    const { agent } = await service.newProject();
    const { ids, specificationId } = await readyPlan(agent, [ticket("a", { testCommands: ["npm test", "old"] })]);
    await agent.call("start_work_session");
    const edit = { ticketId: ids.a, removeTests: ["old"], addTests: ["new"], reason: "Old is gone" };
    expect((await change(agent, "edit", edit)).ticket).toMatchObject({
      status: "active",
      testCommands: ["npm test", "new"],
    });
    expect((await review(agent, specificationId, "show")).result.dropped).toMatchObject([
      { kind: "test", text: "old" },
    ]);
    const { tickets } = await change(agent, "split", { ticketId: ids.a, tickets: [ticket("x")], reason: "Too large" });
    const comments = (await threadOf(agent, tickets[0].id)).filter(({ kind }) => kind === "comment");
    expect(comments.map(({ text }) => text)).toEqual(["Old is gone", "Too large"]);
  });

  it("shows all that was removed after a ticket's first claim, and nothing from before", async () => {
    const { agent } = await service.newProject();
    const full = {
      acceptanceCriteria: ["One", "Two", "Three"],
      testCommands: ["npm test", "e2e"],
      contracts: [{ path, role: "changes" }],
    };
    const { ids, specificationId, operate } = await readyPlan(agent, [ticket("a", full), ticket("b"), ticket("c")]);
    const ticketId = ids.a;
    await change(agent, "edit", { ticketId, removeCriteria: ["ac-2"] });
    await operate("delete_ticket", { ticketId: ids.c });
    await agent.call("start_work_session", { ticketId });
    await agent.call("action_work_session", { ticketId, release: true });
    await operate("ticket_test_actions", { ticketId, remove: ["e2e"] });
    await operate("ticket_criteria_actions", { ticketId, update: [{ id: "ac-1", description: "Anything" }] });
    await operate("ticket_contract_actions", { ticketId, update: [{ path, role: "uses" }] });
    await finish(agent, ids.b);
    await change(agent, "reopen", { ticketId: ids.b, reason: "Wrong" });
    await operate("delete_ticket", { ticketId: ids.b });
    expect((await review(agent, specificationId, "show")).result.dropped).toMatchObject([
      { kind: "test", text: "e2e", ticketId, by: "agents", createdAt: expect.any(String) },
      { kind: "criterion", text: "Two" },
      { kind: "contract", text: `changes ${path}` },
      { kind: "deleted", title: "Ticket b" },
    ]);
  });

  it("gives each ticket its own note, shows it the second time, and refuses a stale digest", async () => {
    const { agent, admin } = await service.newProject();
    const { ids, specificationId } = await readyPlan(agent, [ticket("a"), ticket("b")]);
    const finishBoth = async () => [await finish(agent, ids.a), await finish(agent, ids.b)];
    await finishBoth();
    const { digest } = (await review(admin, specificationId, "start")).result;
    const tickets = [
      { ticketId: ids.a, notes: "Rename it" },
      { ticketId: "#2", notes: "Test it" },
    ];
    expect((await review(admin, specificationId, "request_changes", { ticketIds: [ids.a] })).error).toMatchObject({
      code: "invalid_arguments",
      issues: [{ field: "notes", problem: "is required" }],
    });
    await review(admin, specificationId, "request_changes", { tickets });
    await finishBoth();
    const second = (await review(agent, specificationId, "show")).result;
    expect(second.tickets.map(({ reviewNotes }) => reviewNotes)).toEqual([["Rename it"], ["Test it"]]);
    expect((await review(admin, specificationId, "approve", { digest })).error.code).toBe("conflict");
    expect((await review(admin, specificationId, "approve", { digest: second.digest })).result.status).toBe("reviewed");
  });
});
