import { describe, expect, it } from "vitest";
import { change, refuse, review } from "./harness/backlog.js";
import { connect } from "./harness/client.js";
import { draftPlan, finish, readyPlan, ticket, touching } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();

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
