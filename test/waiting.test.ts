import { setTimeout } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { draftPlan, EVIDENCE, finish, readyPlan, statusOf, ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();
const wait = (client, more = {}) => client.call("start_work_session", { waitSeconds: 25, ...more });

describe("resume", () => {
  it("gives an agent that lost its context its own ticket back, and a new one to any other", async () => {
    const { agent, newClient } = await service.newProject();
    const { ids } = await readyPlan(agent, [ticket("a"), ticket("b"), ticket("c")]);
    const { sessionId } = await agent.call("start_work_session", { agent: "one", resume: true });
    await agent.call("action_work_session", { ticketId: ids.a, notes: "Half way" });
    expect(await agent.call("start_work_session", { agent: "one", resume: true })).toMatchObject({
      resumed: true,
      sessionId,
      previousAttempts: [],
      howToPropose: [],
      ticket: { id: ids.a },
      session: { notes: ["Half way"] },
    });
    expect((await agent.refusal("start_work_session", { ticketId: ids.a })).message).toContain(
      '{"resume":true,"agent":"one"}',
    );
    expect((await agent.call("start_work_session", { agent: "two", resume: true })).ticket.id).toBe(ids.b);
    expect((await (await newClient()).call("start_work_session", { agent: "one", resume: true })).ticket.id).toBe(
      ids.c,
    );
  });
});

describe("an empty claim", () => {
  it("says whether to wait, and for whom", async () => {
    const { agent } = await service.newProject();
    const empty = async (filter = {}) => {
      const { next, reason } = await agent.call("start_work_session", filter);
      return `${next}: ${reason}`;
    };
    expect(await empty()).toMatch(/^stop: No unfinished/);
    const { specificationId, ids } = await draftPlan(agent, [
      ticket("a", { tags: ["API"] }),
      ticket("b", { notBefore: "2099-01-01" }),
    ]);
    expect(await empty()).toMatch(/^wait: A plan is still being written: Feature/);
    await agent.call("complete_planning_session", { specificationId });
    expect(await empty({ tags: ["ap"] })).toMatch(/^stop: No ticket at all matches.*"ap"/);
    await agent.call("start_work_session", { tags: ["api"], agent: "one" });
    expect(await empty()).toMatch(/^wait: .*one on #1/);
    await agent.call("complete_work_session", { ticketId: ids.a, ...EVIDENCE });
    expect(await empty()).toMatch(/^wait: .*#2 until 2099-01-01/);
    expect(await empty({ tags: ["api"] })).toMatch(/^stop: No unfinished ticket is left with these tags/);
    await agent.call("ticket", { operation: "edit", ticketId: ids.b, clear: ["notBefore"], assignee: "other" });
    expect(await empty()).toMatch(/^stop: .*assigned to others: #2 \(other\)/);
  });
});

describe.concurrent("a waiting claim", () => {
  it("answers when a completion frees a ticket, to the waiter whose filter it fits", async () => {
    const { agent } = await service.newProject();
    const { ids } = await readyPlan(agent, [ticket("a"), ticket("b", { dependsOn: ["a"], tags: ["ui"] })]);
    await agent.call("start_work_session");
    const waiters = [wait(agent, { tags: ["other"], waitSeconds: 2 }), wait(agent, { tags: ["ui"] })];
    await setTimeout(300);
    await agent.call("complete_work_session", { ticketId: ids.a, ...EVIDENCE });
    expect(await Promise.all(waiters)).toMatchObject([{ ticket: null, next: "stop" }, { ticket: { id: ids.b } }]);
  });

  it("gives an agent that asks again with resume, while its first call still waits, only one ticket", async () => {
    const { agent } = await service.newProject();
    const { ids } = await readyPlan(agent, [
      ticket("a"),
      ticket("b", { dependsOn: ["a"] }),
      ticket("c", { dependsOn: ["a"] }),
    ]);
    await agent.call("start_work_session");
    const waiters = [1, 2].map(() => wait(agent, { agent: "one", resume: true }));
    await setTimeout(300);
    await agent.call("complete_work_session", { ticketId: ids.a, ...EVIDENCE });
    expect(await Promise.all(waiters)).toMatchObject([{ ticket: { id: ids.b } }, { ticket: { id: ids.b } }]);
  });

  // Eight seconds is less than the waiters' own retry, so only the date or the lease can have woken them.
  it("answers when a date comes", async () => {
    const { agent } = await service.newProject();
    const notBefore = new Date(Date.now() + 2000).toISOString();
    await agent.call("ticket", { operation: "create", title: "Soon", notBefore });
    expect((await wait(agent, { waitSeconds: 8 })).ticket.title).toBe("Soon");
  });

  it("answers when a lease lapses, also for a ticket that it names", async () => {
    const { agent } = await service.newProject({ leaseSeconds: 2 });
    await agent.call("ticket", { operation: "create", title: "Held", claim: true });
    expect((await wait(agent, { ticketId: "#1", waitSeconds: 8 })).previousAttempts).toMatchObject([
      { status: "expired" },
    ]);
  });

  it("is refused in the end for a named ticket that stays held", async () => {
    const { agent } = await service.newProject();
    await agent.call("ticket", { operation: "create", title: "Held", claim: true });
    expect((await agent.refusal("start_work_session", { ticketId: "#1", waitSeconds: 1 })).code).toBe(
      "already_claimed",
    );
  });

  it("claims nothing for a caller that has left, or whose token was revoked", async () => {
    const { agent, asAdmin, tokens } = await service.newProject();
    const { ids } = await readyPlan(agent, [ticket("a", { assignee: "nobody" }), ticket("b", { dependsOn: ["a"] })]);
    const { id, token } = (await asAdmin("POST", "/api/v1/tokens", { name: "x", role: "write" })).body;
    const send = (bearer, signal?) =>
      fetch(`${service.url}/api/v1/tools/start_work_session`, {
        method: "POST",
        body: '{"waitSeconds": 25}',
        signal,
        headers: { authorization: `Bearer ${bearer}` },
      });
    const revoked = send(token);
    await expect(send(tokens.write, AbortSignal.timeout(1000))).rejects.toThrow();
    await asAdmin("DELETE", `/api/v1/tokens/${id}`);
    await finish(agent, ids.a);
    expect((await revoked).status).toBe(401);
    await setTimeout(200);
    expect(await statusOf(agent, ids.b)).toBe("ready");
  });
});
