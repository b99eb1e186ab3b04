import { setTimeout } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { claimedChange } from "./harness/contracts.js";
import { compatible } from "./harness/documents.js";
import { EVIDENCE, readyPlan, statusOf, ticket, touching } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();

describe("a lapsed lease", () => {
  async function lapsed(tickets = [ticket("a")]) {
    const project = await service.newProject({ leaseSeconds: 1 });
    const plan = await readyPlan(project.agent, tickets);
    const { sessionId } = await project.agent.call("start_work_session", { agent: "slow" });
    await project.configure({ leaseSeconds: 3600 });
    await setTimeout(1100);
    return { ...project, ...plan, ticketId: plan.ids.a, sessionId };
  }

  it.concurrent("makes the ticket ready, and lets its holder carry on while nobody has taken it", async () => {
    const { agent, ticketId, sessionId } = await lapsed();
    expect(await statusOf(agent, ticketId)).toBe("ready");
    expect((await agent.call("get", { type: "work_session", id: sessionId })).status).toBe("expired");
    expect(await agent.call("action_work_session", { ticketId, notes: "Back" })).toMatchObject({
      status: "active",
      ticket: { status: "active" },
    });
  });

  it.concurrent("is superseded by a new claim, after which a shared token must name its session", async () => {
    const { agent, ticketId, sessionId } = await lapsed();
    const next = await agent.call("start_work_session", { agent: "fast" });
    expect(next.previousAttempts).toMatchObject([{ id: sessionId, status: "expired" }]);
    expect((await agent.refusal("complete_work_session", { ticketId, sessionId, ...EVIDENCE })).code).toBe(
      "session_superseded",
    );
    expect((await agent.refusal("complete_work_session", { ticketId, ...EVIDENCE })).code).toBe("session_required");
    await agent.call("complete_work_session", { ticketId, sessionId: next.sessionId, ...EVIDENCE });
    expect((await agent.refusal("complete_work_session", { ticketId, sessionId, ...EVIDENCE })).code).toBe(
      "session_superseded",
    );
  });

  it.concurrent("is superseded once a ticket that changes the same file has been handed out", async () => {
    const { agent, ticketId, sessionId, ids } = await lapsed([
      ticket("a", touching("x.ts")),
      ticket("b", { ...touching("x.ts"), complexity: "large" }),
      ticket("c", { ...touching("y.ts"), complexity: "large" }),
    ]);
    await agent.call("start_work_session", { ticketId: ids.c });
    expect((await agent.call("get", { type: "ticket", id: ticketId })).status).toBe("ready");
    await agent.call("start_work_session", { ticketId: ids.b });
    expect(await agent.refusal("action_work_session", { ticketId, sessionId, notes: "Back" })).toMatchObject({
      code: "session_superseded",
      message: expect.stringMatching(/same files/),
    });
  });

  it.concurrent("leaves one event and a notice, and needs a person until the ticket is claimed again", async () => {
    const { agent, ticketId } = await lapsed();
    const report = async (type) => (await agent.call("get_report", { type })).items;
    const lapses = async () => (await report("activity")).filter(({ type }) => type === "ticket.lapsed");
    await expect.poll(lapses, { timeout: 20_000 }).toMatchObject([{ actor: "Specyard", data: { agent: "slow" } }]);
    expect(await report("attention")).toMatchObject([
      { kind: "abandoned", ticketId, summary: expect.stringMatching(/slow/) },
    ]);
    expect((await agent.call("start_work_session")).thread).toMatchObject([{ kind: "notice" }]);
    expect([await report("attention"), (await lapses()).length]).toEqual([[], 1]);
  });

  it.concurrent("needs nobody once its holder is back", async () => {
    const { agent, ticketId } = await lapsed();
    const needs = async () => (await agent.call("get_report", { type: "attention" })).total;
    expect(await needs()).toBe(1);
    await agent.call("action_work_session", { ticketId, notes: "Back" });
    expect(await needs()).toBe(0);
  });

  it.concurrent("is superseded by an edit", async () => {
    const { agent, ticketId, operate } = await lapsed();
    await operate("ticket_general_actions", { ticketId, description: "Something else" });
    expect((await agent.refusal("complete_work_session", { ticketId, ...EVIDENCE })).code).toBe("session_superseded");
  });

  it.concurrent("is superseded while the ticket is not ready", async () => {
    const { agent, ticketId, specificationId } = await lapsed();
    await agent.call("reopen_specification", { specificationId });
    expect((await agent.refusal("action_work_session", { ticketId, notes: "Back" })).code).toBe("session_superseded");
  });
});

describe("the completion gate", () => {
  it("lists what is missing, and saves nothing of a refused call", async () => {
    const { agent } = await service.newProject();
    const { ids } = await readyPlan(agent, [
      ticket("a", { acceptanceCriteria: ["One", "Two"], testCommands: ["npm test", "npm run lint"] }),
    ]);
    await agent.call("start_work_session");
    await agent.call("action_work_session", { ticketId: ids.a, tests: [{ command: "npm run lint", passed: true }] });
    await agent.call("action_work_session", {
      ticketId: ids.a,
      tests: [{ command: "npm run lint", passed: false, output: "a\0b" }],
    });
    const refusal = await agent.refusal("complete_work_session", { ticketId: ids.a, ...EVIDENCE });
    expect(refusal).toMatchObject({
      code: "gate_failed",
      missing: { acceptanceCriteria: [{ id: "ac-1" }], tests: [{ command: "npm run lint", latestRun: "failed" }] },
    });
    expect(refusal.message).toMatch(/was not saved/);
    expect((await agent.call("get", { type: "ticket", id: ids.a })).acceptanceCriteria[0].validated).toBe(false);

    const completion = {
      ticketId: ids.a,
      summary: "Done",
      acceptanceCriteria: [
        { id: "ac-0", validated: true },
        { id: "ac-1", waivedBecause: "Out of scope" },
      ],
      tests: ["npm test", "npm run lint"].map((command) => ({ command, passed: true })),
    };
    const done = await agent.call("complete_work_session", completion);
    expect(done.ticket.status).toBe("done");
    expect((await agent.call("complete_work_session", completion)).ticket).toEqual(done.ticket);
  });

  it("names the evidence and the proposal in one refusal, with a call that then goes through", async () => {
    const { agent, ticketId, propose } = await claimedChange(service);
    const { message, missing } = await agent.refusal("complete_work_session", { ticketId, summary: "Done" });
    expect(missing).toMatchObject({ acceptanceCriteria: [{ id: "ac-0" }], tests: [{}], contracts: ["openapi.json"] });
    await propose(compatible());
    const call = JSON.parse(/complete_work_session\((\{.*?\})\)\./.exec(message)[1]);
    expect((await agent.call("complete_work_session", call)).ticket.status).toBe("done");
  });

  it("names a step or criterion that does not exist", async () => {
    const { agent } = await service.newProject();
    const { ids } = await readyPlan(agent, [ticket("a")]);
    await agent.call("start_work_session");
    expect(
      (await agent.refusal("action_work_session", { ticketId: ids.a, steps: [{ index: 1, completed: true }] })).item,
    ).toBe("steps[0]");
    const wrong = { ticketId: ids.a, acceptanceCriteria: [{ id: "ac-9", validated: true }] };
    expect((await agent.refusal("action_work_session", wrong)).message).toMatch(/It has: ac-0/);
  });

  it("can be turned off, as can the review", async () => {
    const { agent } = await service.newProject({ completionGate: false, reviewGate: false });
    const { ids } = await readyPlan(agent, [ticket("a")]);
    await agent.call("start_work_session");
    expect(
      (await agent.call("complete_work_session", { ticketId: ids.a, summary: "Trust me" })).specification.status,
    ).toBe("completed");
  });
});
