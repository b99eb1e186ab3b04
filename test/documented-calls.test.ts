import { describe, expect, it } from "vitest";
import { draftPlan, EVIDENCE, ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();

describe("calls in the shapes that SpecForge documents", () => {
  it("work with the fields that it shows", async () => {
    const { agent } = await service.newProject();
    const { specificationId, epicId, operate } = await draftPlan(agent, [
      ticket("model", { title: "Authentication middleware", complexity: "large" }),
    ]);
    const created = await operate("create_ticket", {
      epicId,
      title: "Sign tokens",
      description: "Issue access tokens.",
      complexity: "medium",
    });
    const ticketId = created.id;
    await operate("ticket_criteria_actions", { ticketId, add: ["Signed with RS256"] });
    await operate("ticket_step_actions", {
      ticketId,
      add: [{ title: "Write the signer", action: "create", detail: "…" }, "Test it"],
    });
    await operate("create_ticket", { epicId, ...ticket("login", { dependsOn: [ticketId] }) });
    await agent.call("complete_planning_session", { specificationId });

    expect(await agent.call("get", { type: "ticket", id: ticketId, specificationId })).toMatchObject({
      id: expect.stringMatching(/^tkt_/),
      status: "ready",
    });
    expect(await agent.call("list", { type: "tickets", specificationId, epicId })).toMatchObject({
      items: { 1: { title: "Sign tokens" } },
      total: 3,
    });
    const filter = {
      query: "authentication middleware",
      status: ["ready", "pending"],
      complexity: ["large", "xlarge"],
      limit: 10,
    };
    expect((await agent.call("search", filter)).total).toBe(1);
    expect((await agent.call("get_next_actionable_tickets", { specificationId, limit: 5 }))[0]).toMatchObject({
      id: ticketId,
      status: "ready",
      complexity: "medium",
      epicId,
      ticketNumber: 2,
    });
    expect(await agent.call("start_work_session", { ticketId })).toMatchObject({
      ticket: {
        status: "active",
        acceptanceCriteria: [{ id: "ac-0", description: "Signed with RS256", validated: false }],
        implementation: {
          steps: [{ order: 1, title: "Write the signer", action: "create", detail: "…" }, { order: 2 }],
        },
      },
      epic: { id: epicId, title: "Epic" },
      specification: { id: specificationId, title: "Feature" },
      dependencies: { blockedBy: [], blocks: [{}] },
      relatedTickets: [],
      previousAttempts: [],
      relatedDiscoveries: [],
    });
    expect(await agent.call("get_blocked_tickets", { specificationId })).toMatchObject([
      {
        ticket: { status: "pending" },
        blockedBy: [{ id: ticketId, title: "Sign tokens", status: "active" }],
        daysBlocked: 0,
      },
    ]);
    const files = ["src/auth/signer.ts", "src/auth/signer.test.ts"].map((path) => ({ path, action: "created" }));
    const steps = [0, 1].map((index) => ({ index, completed: true }));
    expect(await agent.call("action_work_session", { ticketId, steps, files, notes: "Used a library." })).toMatchObject(
      { status: "active", files },
    );
    expect((await agent.call("complete_work_session", { ticketId, ...EVIDENCE })).unblocked).toHaveLength(1);
  });
});
