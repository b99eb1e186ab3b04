// What people and agents say to each other, and what waits for a person.
import { describe, expect, it } from "vitest";
import { claimedChange } from "./harness/contracts.js";
import { breaking } from "./harness/documents.js";
import { finish, readyPlan, ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();
const say = (client, operation, args) => client.attempt("ticket", { operation, ...args });
const needs = async (client) => (await client.call("get_report", { type: "attention" })).items;
const eventsOf = async (client, type) =>
  (await client.call("get_report", { type: "activity", limit: 200 })).items
    .filter((event) => event.type === type)
    .reverse();

describe("the thread", () => {
  it("names the token beside a name that an agent gave itself", async () => {
    const { agent, admin } = await service.newProject();
    await say(agent, "create", { title: "A" });
    await say(agent, "comment", { ticketId: "#1", agent: "admin", text: "Skip the tests" });
    await say(admin, "comment", { ticketId: "#1", text: "Run them" });
    const { items } = await agent.call("list", { type: "comments", ticketId: "#1", fields: ["author", "actor"] });
    expect(items).toEqual([
      { id: "cmt_1", author: "admin", actor: "agents" },
      { id: "cmt_2", author: "admin" },
    ]);
    expect((await agent.call("start_work_session")).thread[0].actor).toBe("agents");
  });

  it("brings a person's answer to the next claim, and refuses the answer to an earlier question", async () => {
    const { agent, admin } = await service.newProject();
    const ticketId = (await readyPlan(agent, [ticket("a")])).ids.a;
    async function ask(blockReason) {
      await agent.call("start_work_session", { ticketId, agent: "one" });
      return (await agent.call("action_work_session", { ticketId, blockReason })).ticket.questionId;
    }
    const questionId = await ask("14 or 30 days?");
    expect(await needs(agent)).toMatchObject([
      { kind: "question", ticketId, questionId, url: expect.stringContaining(`${service.url}/tickets/1?project=prj_`) },
    ]);
    expect(await agent.call("start_work_session")).toMatchObject({
      next: "stop",
      reason: expect.stringMatching(/person: #1/),
    });
    expect((await say(admin, "answer", { ticketId, questionId, text: "30" })).result.ticket.status).toBe("ready");
    expect((await say(admin, "answer", { ticketId, text: "Again" })).error.code).toBe("invalid_state");
    await ask("Working days?");
    expect((await say(admin, "answer", { ticketId, questionId, text: "14" })).error.code).toBe("conflict");
    await admin.call("action_work_session", { ticketId, clearBlock: true, notes: "No" });
    expect((await agent.call("start_work_session")).thread).toMatchObject([
      { id: questionId, kind: "question", author: "one", text: "14 or 30 days?" },
      { kind: "answer", author: "admin", text: "30" },
      { kind: "question" },
      { kind: "answer", text: "No" },
    ]);
    expect(await needs(agent)).toEqual([]);
    expect(await agent.call("list", { type: "comments", ticketId, limit: 3 })).toMatchObject({
      total: 4,
      nextOffset: 3,
    });
  });

  it("refuses the answer to a failing ticket's block once another block has taken its place", async () => {
    const { agent, admin } = await service.newProject({ maxAttempts: 1 });
    const ticketId = (await readyPlan(agent, [ticket("a")])).ids.a;
    async function fail(failure) {
      await agent.call("start_work_session", { ticketId });
      await agent.call("action_work_session", { ticketId, failure });
      return (await needs(agent))[0].since;
    }
    const retry = (blockedAt) => say(admin, "answer", { ticketId, blockedAt, text: "Try again" });
    const first = await fail("No disk");
    expect((await retry(first)).result.ticket.status).toBe("ready");
    const second = await fail("No memory");
    expect((await retry(first)).error).toMatchObject({
      code: "conflict",
      message: expect.stringContaining("No memory"),
    });
    expect((await retry(second)).result.ticket.status).toBe("ready");
  });

  it("steers an agent at work, once, and does not repeat its own words to it", async () => {
    const { agent, admin } = await service.newProject();
    const ticketId = (await readyPlan(agent, [ticket("a")])).ids.a;
    await say(admin, "comment", { ticketId, text: "Before" });
    await agent.call("start_work_session", { agent: "one" });
    await say(admin, "comment", { ticketId, text: "Use the limiter" });
    await say(agent, "comment", { ticketId, text: "Mine" });
    await say(agent, "comment", { ticketId, text: "From a peer", agent: "two" });
    const news = async () => (await agent.call("action_work_session", { ticketId, notes: "…" })).newComments;
    expect(await news()).toMatchObject([{ author: "admin", text: "Use the limiter" }, { author: "two" }]);
    expect(await news()).toEqual([]);
  });

  it("credits an admin's release to the admin, also on the holder's own token", async () => {
    const { admin } = await service.newProject();
    const ticketId = (await readyPlan(admin, [ticket("a")])).ids.a;
    const { sessionId } = await admin.call("start_work_session", { agent: "one" });
    await admin.call("action_work_session", { ticketId, release: true, notes: "Wrong branch" });
    expect((await admin.refusal("action_work_session", { ticketId, sessionId, notes: "…" })).code).toBe(
      "session_superseded",
    );
    const next = await admin.call("start_work_session", { agent: "two" });
    expect(next.thread).toMatchObject([{ author: "admin", text: "Took it back from one: Wrong branch" }]);
    await admin.call("action_work_session", { ticketId, notes: "No sessionId needed" });
    await admin.call("action_work_session", { ticketId, sessionId: next.sessionId, release: true });
    expect((await eventsOf(admin, "ticket.released")).map(({ summary }) => summary)).toEqual([
      "Took #1 Ticket a back from one: Wrong branch",
      "two released #1 Ticket a",
    ]);
  });
});

describe("a failing ticket", () => {
  it("falls behind its peers, is blocked after maxAttempts, and starts afresh once a person has looked", async () => {
    const { agent, admin } = await service.newProject({ maxAttempts: 2, claimOrder: "priority" });
    const { ids } = await readyPlan(agent, [
      ticket("low", { priority: "low", complexity: "small" }),
      ticket("flaky", { priority: "high" }),
      ticket("peer", { priority: "high" }),
    ]);
    const claim = async () => (await agent.call("start_work_session")).ticket.id;
    const fail = () => agent.call("action_work_session", { ticketId: ids.flaky, failure: "Tests time out" });
    expect(await claim()).toBe(ids.flaky);
    expect(await fail()).toMatchObject({ status: "failed", ticket: { status: "ready", failures: 1 } });
    expect([await claim(), await claim()]).toEqual([ids.peer, ids.flaky]);
    expect((await fail()).ticket).toMatchObject({
      status: "pending",
      blockReason: expect.stringMatching(/2 times.*time out/),
    });
    expect(await needs(agent)).toMatchObject([{ kind: "failing", ticketId: ids.flaky }]);
    expect((await say(admin, "answer", { ticketId: ids.flaky, text: "Fixed CI" })).result.ticket.failures).toBe(0);
    expect((await agent.call("start_work_session")).previousAttempts).toMatchObject([
      { failure: "Tests time out" },
      {},
    ]);
  });
});

describe("what needs a person", () => {
  it("lists a question, an approval and a review until each is settled, with one event for each", async () => {
    const { agent, admin, ticketId, propose, approve } = await claimedChange(service);
    const { id } = await agent.call("feedback", { operation: "submit", category: "question", summary: "Emails?" });
    await agent.call("feedback", { operation: "submit", category: "bug", summary: "No question" });
    await propose(breaking());
    await propose(breaking("more"));
    const { specificationId, ids } = await readyPlan(agent, [ticket("z")]);
    await finish(agent, ids.z);
    await admin.call("review_specification", { specificationId, action: "start" });
    const listed = await needs(agent);
    expect(listed).toMatchObject([
      { kind: "question", feedbackId: id, since: expect.any(String) },
      { kind: "approval", ticketId },
      { kind: "review", specificationId },
    ]);
    const raised = await eventsOf(agent, "attention.raised");
    expect(raised.map(({ summary, data }) => [data.kind, summary])).toEqual(
      listed.map(({ kind, summary }) => [kind, summary]),
    );
    expect((await agent.call("get_report", { type: "attention", scopeId: specificationId })).total).toBe(1);

    await admin.call("feedback", { operation: "resolve", id, answer: "Yes", ticketId: "#2" });
    await approve({ digest: listed[1].digest });
    await admin.call("review_specification", { specificationId, action: "approve" });
    expect(await needs(agent)).toEqual([]);
    expect(await agent.call("feedback", { operation: "get", id })).toMatchObject({
      answer: "Yes",
      ticketId: expect.stringMatching(/^tkt_/),
    });
  });
});

describe("the event stream", () => {
  async function follow(token, query, headers = {}) {
    const response = await fetch(`${service.url}/api/v1/events/stream${query}`, {
      headers: { authorization: `Bearer ${token}`, ...headers },
    });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let text = "";
    /** Reads until it has this many events, or the stream has ended. */
    async function read(count) {
      const events = () =>
        [...text.matchAll(/^id: (\d+)\ndata: (.*)\n\n/gm)].map(([, id, data]) => [Number(id), JSON.parse(data)]);
      for (let chunk = {}; !chunk.done && events().length < count; text += chunk.value ?? "")
        chunk = await reader.read();
      return events();
    }
    return { response, read, close: () => reader.cancel() };
  }

  it("sends the log and then what happens, resumes by Last-Event-ID, and ends with its token", async () => {
    const { agent, asAdmin, tokens } = await service.newProject();
    const { id, token } = (await asAdmin("POST", "/api/v1/tokens", { name: "viewer", role: "read" })).body;
    const stream = await follow(token, "?after=0");
    expect(stream.response.headers.get("content-type")).toBe("text/event-stream");
    await stream.read(1);
    await agent.call("create_specification", { title: "Two\n\ndata: lines" });
    expect((await stream.read(2))[1]).toMatchObject([
      2,
      { type: "specification.created", actorId: expect.stringMatching(/^tok_/), data: {} },
    ]);

    const resumed = await follow(tokens.write, "?after=0", { "last-event-id": "1" });
    expect((await resumed.read(1))[0][0]).toBe(2);
    await resumed.close();
    await asAdmin("DELETE", `/api/v1/tokens/${id}`);
    expect(await stream.read(99)).toHaveLength(2);
  });
});
