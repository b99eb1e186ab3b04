import { describe, expect, it } from "vitest";
import { EVIDENCE, finish, readyPlan, statusOf, ticket, touching } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();

describe("a running plan", () => {
  it("takes a priority change and a complete ticket, and refuses a ticket that raises a gate error", async () => {
    const { agent } = await service.newProject();
    const { epicId, ids, operate, refuse } = await readyPlan(agent, [
      ticket("a", touching("x.ts", "create")),
      ticket("b", touching("y.ts")),
    ]);
    expect((await operate("ticket_general_actions", { ticketId: ids.a, priority: "high" })).priority).toBe("high");
    expect(
      (await operate("create_ticket", { epicId, ...ticket("ok", { ...touching("x.ts"), dependsOn: [ids.a] }) })).status,
    ).toBe("pending");
    expect((await operate("create_ticket", { epicId, ...ticket("free") })).status).toBe("ready");
    for (const [fields, check] of [
      [{ steps: undefined }, "missing-steps"],
      [touching("x.ts"), "file-used-before-created"],
      [touching("x.ts", "create"), "file-created-twice"],
      [touching("y.ts", "create"), "file-used-before-created"],
    ]) {
      expect(await refuse("create_ticket", { epicId, ...ticket("bad", fields) })).toMatchObject({
        code: "gate_failed",
        findings: [{ check }],
      });
    }
  });

  it("takes every planning operation that raises no gate error, and stops no claim", async () => {
    const { agent } = await service.newProject();
    const { ids, operate, refuse } = await readyPlan(agent, [
      ticket("a", touching("x.ts", "create")),
      ticket("b", { dependsOn: ["a"] }),
      ticket("c", { ...touching("x.ts"), dependsOn: ["b"] }),
    ]);
    await operate("ticket_step_actions", { ticketId: ids.a, add: ["More"] });
    await operate("create_blueprint", { title: "Flow", content: "…", ticketIds: [ids.a] });
    await operate("create_epic", { title: "Later", description: "To be filled" });
    await operate("import_plan", { epics: [{ title: "More", description: "More", tickets: [ticket("d")] }] });
    for (const [type, fields, check] of [
      ["ticket_criteria_actions", { ticketId: ids.a, remove: ["ac-0"] }, "missing-acceptance-criteria"],
      ["update_spec", { clear: ["description"] }, "missing-description"],
      ["create_epic", { title: "Bare" }, "missing-description"],
      ["link_step_file", { ticketId: "#4", stepIndex: 0, path: "x.ts", action: "modify" }, "file-used-before-created"],
      ["delete_dependencies", { dependencies: [{ ticketId: ids.b, dependsOn: [ids.a] }] }, "file-used-before-created"],
      ["delete_ticket", { ticketId: ids.b }, "file-used-before-created"],
    ]) {
      expect(await refuse(type, fields), type).toMatchObject({ code: "gate_failed", findings: [{ check }] });
    }
    expect((await agent.call("start_work_session")).ticket.id).toBe(ids.a);
  });

  it("does not hold an error that was there before against an edit", async () => {
    const { agent, configure } = await service.newProject({ planningGate: false });
    const { ids, operate, refuse } = await readyPlan(agent, [ticket("a", { steps: undefined })]);
    await configure({ planningGate: true });
    expect((await operate("ticket_general_actions", { ticketId: ids.a, title: "Renamed" })).title).toBe("Renamed");
    expect((await refuse("ticket_criteria_actions", { ticketId: ids.a, remove: ["ac-0"] })).findings).toHaveLength(1);
  });

  it("says which tickets a deletion lets go", async () => {
    const { agent } = await service.newProject();
    const chain = [ticket("a"), ticket("b", { dependsOn: ["a"] }), ticket("c", { dependsOn: ["b"] })];
    const { ids, operate } = await readyPlan(agent, chain);
    expect(await operate("delete_ticket", { ticketId: ids.b })).toMatchObject({
      message: expect.stringMatching(/#3 no longer waits/),
      noLongerWaiting: [{ id: ids.c, status: "ready" }],
    });
  });

  it("goes back to work for a ticket that is added during its review, or after it", async () => {
    const { agent, admin } = await service.newProject();
    const { specificationId, epicId, ids, operate } = await readyPlan(agent, [ticket("a")]);
    let ticketId = ids.a;
    for (const actions of [[], ["start"], ["start", "approve", "complete"]]) {
      await finish(agent, ticketId);
      for (const action of actions) await admin.call("review_specification", { specificationId, action });
      const added = await operate("create_ticket", { epicId, ...ticket("more") });
      const { status } = await agent.call("get", { type: "specification", id: specificationId });
      expect([added.status, status]).toEqual(["ready", "in_progress"]);
      ticketId = added.id;
    }
  });

  it("lets live sessions carry on while it is reopened, and derives its state afterwards", async () => {
    const { agent } = await service.newProject();
    const { specificationId, ids, operate, refuse } = await readyPlan(agent, [ticket("a"), ticket("b")]);
    await agent.call("start_work_session", { ticketId: ids.a });
    expect((await agent.call("reopen_specification", { specificationId, reason: "Scope" })).status).toBe("planning");
    expect([await statusOf(agent, ids.a), await statusOf(agent, ids.b)]).toEqual(["active", "pending"]);
    expect((await agent.call("start_work_session")).ticket).toBeNull();
    for (const [type, fields] of [
      ["delete_ticket", { ticketId: ids.a }],
      ["ticket_step_actions", { ticketId: ids.a, add: ["More"] }],
      ["create_dependencies", { dependencies: [{ ticketId: ids.a, dependsOn: [ids.b] }] }],
    ]) {
      expect(await refuse(type, fields)).toMatchObject({ code: "invalid_state", status: "active" });
    }
    await operate("delete_ticket", { ticketId: ids.b });
    expect((await agent.call("complete_work_session", { ticketId: ids.a, ...EVIDENCE })).specification.status).toBe(
      "planning",
    );
    expect((await agent.call("complete_planning_session", { specificationId })).specification.status).toBe(
      "ready_for_review",
    );
  });
});

describe("review", () => {
  it("shows the evidence, sends a ticket back with notes, and needs an admin to approve", async () => {
    const { agent, admin, configure, newClient } = await service.newProject();
    const { specificationId, ids } = await readyPlan(agent, [
      ticket("a", touching("x.ts")),
      ticket("b", { dependsOn: ["a"] }),
    ]);
    const review = (client, action, more = {}) =>
      client.attempt("review_specification", { specificationId, action, ...more });
    expect((await review(agent, "start")).error.message).toMatch(/is ready,.*start_work_session/);
    await finish(agent, ids.a, { files: [{ path: "y.ts", action: "created" }] });
    await agent.call("link_pull_request", { ticketId: ids.a, url: "https://github.com/acme/api/pull/7" });
    await finish(agent, ids.b, { acceptanceCriteria: [{ id: "ac-0", waivedBecause: "Moot" }] });
    expect((await review(agent, "start")).result).toMatchObject({
      specification: { status: "in_review" },
      tickets: [
        {
          summary: "Done",
          acceptanceCriteria: [{ evidence: "Saw it" }],
          files: { untouched: ["x.ts"], unplanned: ["y.ts"] },
          pullRequests: [{ number: 7 }],
        },
        { waivers: [{ waivedBecause: "Moot" }] },
      ],
    });

    expect(
      (await review(agent, "request_changes", { ticketIds: [ids.a, ids.b], notes: "Use x.ts" })).result,
    ).toMatchObject({ status: "in_progress", progress: 0 });
    expect(await statusOf(agent, ids.b)).toBe("pending");
    expect((await agent.call("start_work_session")).ticket).toMatchObject({
      reviewNotes: ["Use x.ts"],
      testResults: [],
      acceptanceCriteria: [{ validated: false }],
    });
    expect((await agent.refusal("complete_work_session", { ticketId: ids.a, summary: "Again" })).code).toBe(
      "gate_failed",
    );
    await agent.call("complete_work_session", { ticketId: ids.a, ...EVIDENCE });
    await finish(agent, ids.b);
    await review(agent, "start");
    expect((await review(agent, "complete")).error.code).toBe("invalid_state");
    expect((await review(agent, "approve")).error.code).toBe("forbidden");
    await configure({ reviewApprover: "write" });
    expect((await review(await newClient("ci"), "approve")).error.code).toBe("forbidden");
    expect((await review(agent, "approve")).result.status).toBe("reviewed");
    expect((await review(admin, "complete")).result.status).toBe("completed");
  });

  it("lets an admin archive from any state, which ends the sessions", async () => {
    const { agent, admin } = await service.newProject();
    const { specificationId, ids } = await readyPlan(agent, [ticket("a")]);
    await agent.call("start_work_session");
    expect((await agent.refusal("review_specification", { specificationId, action: "archive" })).code).toBe(
      "forbidden",
    );
    await admin.call("review_specification", { specificationId, action: "archive" });
    expect(await statusOf(agent, ids.a)).toBe("pending");
    expect((await agent.refusal("complete_work_session", { ticketId: ids.a, ...EVIDENCE })).code).toBe(
      "session_superseded",
    );
    expect((await agent.call("start_work_session")).reason).toMatch(/Stop/);
  });
});
