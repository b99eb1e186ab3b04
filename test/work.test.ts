import { describe, expect, it } from "vitest";
import { draftPlan, EVIDENCE, finish, readyPlan, ticket, touching } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();

describe("claiming", () => {
  it("hands out the smallest ready ticket, and frees its dependents when it is done", async () => {
    const { agent } = await service.newProject();
    const { ids, specificationId } = await readyPlan(agent, [
      ticket("big", { complexity: "large" }),
      ticket("small", { complexity: "small" }),
      ticket("after", { dependsOn: ["small", "big"] }),
    ]);
    const claim = await agent.call("start_work_session", { agent: "one" });
    expect(claim).toMatchObject({
      ticket: { id: ids.small, status: "active", claim: { agent: "one", leaseExpiresAt: claim.leaseExpiresAt } },
      epic: { status: "in_progress" },
      specification: { status: "in_progress" },
      dependencies: { blockedBy: [], blocks: [{ id: ids.after }] },
    });
    expect((await agent.call("complete_work_session", { ticketId: ids.small, ...EVIDENCE })).unblocked).toEqual([]);
    expect((await finish(agent, ids.big)).unblocked).toMatchObject([{ id: ids.after, status: "ready" }]);
    expect((await finish(agent, "#3")).specification).toMatchObject({
      id: specificationId,
      status: "ready_for_review",
      progress: 100,
    });
    expect(await agent.call("start_work_session")).toMatchObject({
      ticket: null,
      remaining: { pending: 0, active: 0, ready: 0 },
    });
  });

  it("orders by priority and by the chain of work behind a ticket", async () => {
    const { agent } = await service.newProject();
    const { ids } = await readyPlan(agent, [
      ticket("small", { complexity: "small" }),
      ticket("urgent", { priority: "critical", tags: ["ui"] }),
      ticket("head"),
      ticket("tail", { dependsOn: ["head"] }),
    ]);
    const first = async (args) => (await agent.call("get_next_actionable_tickets", args)).map(({ id }) => id);
    expect(await first({})).toEqual([ids.small, ids.urgent, ids.head]);
    expect(await first({ orderBy: "priority" })).toEqual([ids.urgent, ids.small, ids.head]);
    expect(await first({ orderBy: "critical_path" })).toEqual([ids.head, ids.urgent, ids.small]);
    expect(await first({ tags: ["ui", "other"] })).toEqual([ids.urgent]);
    expect((await agent.call("start_work_session", { orderBy: "critical_path" })).ticket.id).toBe(ids.head);
  });

  it("passes over a ticket that changes what an active one is changing", async () => {
    const { agent } = await service.newProject();
    const { ids } = await readyPlan(agent, [
      ticket("a", touching("src/app.ts")),
      ticket("b", touching("./src\\app.ts")),
      ticket("c", touching("src/app.ts", "reference")),
    ]);
    expect((await agent.call("start_work_session")).ticket.id).toBe(ids.a);
    expect((await agent.call("start_work_session")).ticket.id).toBe(ids.c);
    const none = await agent.call("start_work_session");
    expect(none).toMatchObject({ ticket: null, remaining: { pending: 0, active: 2, ready: 1 } });
    expect(none.reason).toMatch(/Wait/);
    expect((await agent.call("start_work_session", { ticketId: ids.b })).relatedTickets).toMatchObject([
      { id: ids.a, relation: "shared_files", status: "active" },
      { id: ids.c, relation: "shared_files" },
    ]);
  });

  it("says who holds a ticket, and why another cannot be claimed", async () => {
    const { agent } = await service.newProject();
    const { ids } = await readyPlan(agent, [ticket("a"), ticket("b", { dependsOn: ["a"] })]);
    const { leaseExpiresAt } = await agent.call("start_work_session", { ticketId: ids.a, agent: "one" });
    expect(await agent.refusal("start_work_session", { ticketId: ids.a })).toMatchObject({
      code: "already_claimed",
      holder: "one",
      leaseExpiresAt,
    });
    expect(await agent.refusal("start_work_session", { ticketId: ids.b })).toMatchObject({
      code: "invalid_state",
      blockedBy: [{ id: ids.a }],
    });
    const draft = await draftPlan(agent, [ticket("c")]);
    expect((await agent.refusal("start_work_session", { ticketId: draft.ids.c })).message).toMatch(
      /planning.*complete_planning_session/,
    );
  });

  it("shows what finished dependencies did, what others found, and the linked blueprints", async () => {
    const { agent } = await service.newProject();
    const plan = await draftPlan(agent, [
      ticket("a"),
      ticket("other"),
      ticket("b", { dependsOn: ["a"], ...touching("src/b.ts") }),
    ]);
    await plan.operate("create_blueprint", { title: "Flow", content: "A then B", ticketIds: [plan.ids.b] });
    await agent.call("complete_planning_session", { specificationId: plan.specificationId });
    for (const [key, discoveries] of [
      ["a", [{ summary: "Upstream" }]],
      [
        "other",
        [
          { summary: "About b", files: ["src/b.ts"] },
          { summary: "Unrelated", files: ["src/c.ts"] },
        ],
      ],
    ]) {
      await agent.call("start_work_session", { ticketId: plan.ids[key] });
      await agent.call("action_work_session", { ticketId: plan.ids[key], discoveries });
    }
    await agent.call("complete_work_session", {
      ticketId: plan.ids.a,
      ...EVIDENCE,
      branch: "feat/a",
      commit: "abc123",
    });
    const claim = await agent.call("start_work_session", { ticketId: plan.ids.b });
    expect(claim.relatedTickets).toMatchObject([
      { id: plan.ids.a, summary: "Done", branch: "feat/a", commit: "abc123" },
    ]);
    expect(claim.relatedDiscoveries.map(({ summary }) => summary).sort()).toEqual(["About b", "Upstream"]);
    expect(claim.blueprints).toMatchObject([{ content: "A then B" }]);
  });
});

describe("a session", () => {
  it("appends notes, and shows them to the next holder after a release", async () => {
    const { agent } = await service.newProject();
    const { ids } = await readyPlan(agent, [ticket("a")]);
    await agent.call("start_work_session", { ticketId: ids.a, agent: "one" });
    await agent.call("action_work_session", {
      ticketId: ids.a,
      notes: "First",
      steps: [{ index: 0, completed: true }],
    });
    const released = await agent.call("action_work_session", { ticketId: ids.a, notes: "Second", release: true });
    expect(released).toMatchObject({ status: "released", ticket: { status: "ready" } });
    const again = await agent.call("start_work_session", { ticketId: ids.a });
    expect(again.previousAttempts).toMatchObject([{ agent: "one", status: "released", notes: ["First", "Second"] }]);
    expect(again.ticket.implementation.steps).toMatchObject([{ order: 1, completed: true }]);
    await agent.call("action_work_session", {
      ticketId: ids.a,
      notes: "No sessionId needed: the first was ended by its holder",
    });
  });

  it("holds a blocked ticket until anyone clears the block", async () => {
    const { agent, newClient } = await service.newProject();
    const { ids } = await readyPlan(agent, [ticket("a")]);
    await agent.call("start_work_session");
    await agent.call("action_work_session", { ticketId: ids.a, blockReason: "No API key" });
    expect(await agent.call("get_blocked_tickets")).toMatchObject([
      { ticket: { status: "pending" }, reason: "No API key", daysBlocked: 0 },
    ]);
    expect((await agent.refusal("start_work_session", { ticketId: ids.a })).message).toMatch(/No API key.*clearBlock/);
    expect(
      (await (await newClient()).call("action_work_session", { ticketId: ids.a, clearBlock: true })).ticket.status,
    ).toBe("ready");
  });

  it("files a follow-up behind its ticket, and refuses one that the gate would", async () => {
    const { agent } = await service.newProject();
    const { ids, epicId } = await readyPlan(agent, [ticket("a")]);
    await agent.call("start_work_session");
    const vague = { ticketId: ids.a, notes: "Lost", discoveries: [{ summary: "More", followUp: { title: "Vague" } }] };
    expect((await agent.refusal("action_work_session", vague)).code).toBe("gate_failed");
    const followUp = ticket("next");
    const { discoveries, notes } = await agent.call("action_work_session", {
      ticketId: ids.a,
      discoveries: [{ summary: "More", followUp }],
    });
    expect(notes).toEqual([]);
    expect(await agent.call("get", { type: "ticket", id: discoveries[0].followUpId })).toMatchObject({
      epicId,
      ticketNumber: 2,
      dependsOn: [ids.a],
      status: "pending",
    });
    expect((await agent.call("complete_work_session", { ticketId: ids.a, ...EVIDENCE })).specification.status).toBe(
      "in_progress",
    );
  });

  it("is not another token's to use, but an admin's to release", async () => {
    const { agent, admin, newClient } = await service.newProject();
    const { ids } = await readyPlan(agent, [ticket("a")]);
    const { sessionId } = await agent.call("start_work_session");
    const other = await newClient();
    expect((await other.refusal("complete_work_session", { ticketId: ids.a, ...EVIDENCE })).code).toBe(
      "already_claimed",
    );
    expect((await other.refusal("action_work_session", { ticketId: ids.a, sessionId, release: true })).code).toBe(
      "forbidden",
    );
    expect((await admin.refusal("complete_work_session", { ticketId: ids.a, sessionId, ...EVIDENCE })).code).toBe(
      "forbidden",
    );
    expect((await admin.call("action_work_session", { ticketId: ids.a, release: true })).ticket.status).toBe("ready");
    expect((await agent.refusal("action_work_session", { ticketId: ids.a, notes: "Late" })).code).toBe(
      "session_superseded",
    );
  });
});
