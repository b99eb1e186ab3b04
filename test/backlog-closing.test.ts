import { describe, expect, it } from "vitest";
import { chain, change, refuse, review, threadOf } from "./harness/backlog.js";
import { claimedChange, path } from "./harness/contracts.js";
import { compatible } from "./harness/documents.js";
import { EVIDENCE, finish, readyPlan, statusOf, ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();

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
