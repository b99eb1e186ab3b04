import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { connect, http, newProject, REVOKED_WITHIN_MS } from "../harness/client.js";
import { compatible, petsApi } from "../harness/documents.js";
import { draftPlan, EVIDENCE, finish, readyPlan, statusOf, ticket, touching } from "../harness/plans.js";
import { spawnServer } from "../harness/process.js";
import { freshEnvironment } from "../harness/storage.js";

const servers = [];
beforeAll(async () => {
  const environment = await freshEnvironment();
  servers.push(...(await Promise.all([spawnServer(environment), spawnServer(environment)])));
});
afterAll(() => Promise.all(servers.map((server) => server.stop())));

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const outcomes = (attempts) => attempts.map(({ error }) => error?.code ?? "ok").sort();

/** `atOnce` sends calls together, to the two replicas in turn. */
async function project(settings?) {
  const made = await newProject(servers[0].url, settings);
  const clients = [made.agent, await connect(servers[1].url, made.tokens.write)];
  const atOnce = (calls) => Promise.all(calls.map(([name, args], n) => clients[n % 2].attempt(name, args)));
  return { ...made, atOnce };
}

const operation = (specificationId, fields) => ["action_planning_session", { specificationId, operation: fields }];
const completion = (ticketId, more = {}) => ["complete_work_session", { ticketId, ...EVIDENCE, ...more }];

describe("at the same moment on two replicas", { repeats: 4 }, () => {
  it("one of 50 claims of a ticket wins", async () => {
    const { agent, atOnce } = await project();
    const { ids } = await readyPlan(agent, [ticket("a")]);
    const attempts = await atOnce(times(50, () => ["start_work_session", { ticketId: ids.a }]));
    expect(outcomes(attempts)).toEqual([...times(49, () => "already_claimed"), "ok"]);
  });

  it("50 claim-next calls get 20 different tickets, no two changing one file", async () => {
    const { agent, atOnce } = await project();
    await readyPlan(
      agent,
      times(30, (n) => ticket(`t${n}`, touching(`src/${Math.max(0, n - 10)}.ts`))),
    );
    const claimed = (await atOnce(times(50, () => ["start_work_session", {}]))).flatMap(
      ({ result }) => result.ticket ?? [],
    );
    expect(claimed).toHaveLength(20);
    expect(new Set(claimed.map((each) => each.implementation.steps[0].files[0].path)).size).toBe(20);
  });

  it("the last two dependencies free their ticket, and the last two tickets end the work", async () => {
    const { agent, atOnce } = await project();
    const dependsOn = ["a", "b"];
    const { ids, specificationId } = await readyPlan(agent, [
      ticket("a"),
      ticket("b"),
      ticket("c", { dependsOn }),
      ticket("d", { dependsOn }),
    ]);
    for (const pair of [
      [ids.a, ids.b],
      [ids.c, ids.d],
    ]) {
      expect(outcomes(await atOnce(pair.map((ticketId) => ["start_work_session", { ticketId }])))).toEqual([
        "ok",
        "ok",
      ]);
      expect(outcomes(await atOnce(pair.map((ticketId) => completion(ticketId))))).toEqual(["ok", "ok"]);
    }
    expect((await agent.call("get", { type: "specification", id: specificationId })).status).toBe("ready_for_review");
  });

  it("one of two opposite dependencies is refused", async () => {
    const { agent, atOnce } = await project();
    const { ids, specificationId } = await draftPlan(agent, [ticket("a"), ticket("b")]);
    const depend = (ticketId, upstream) =>
      operation(specificationId, { type: "create_dependencies", dependencies: [{ ticketId, dependsOn: [upstream] }] });
    expect(outcomes(await atOnce([depend(ids.a, ids.b), depend(ids.b, ids.a)]))).toEqual(["cycle", "ok"]);
  });

  it("30 creates and 30 notes are all kept, and a reader of events skips none", async () => {
    const { agent, atOnce, asAdmin } = await project();
    const { ids, specificationId, epicId } = await readyPlan(agent, [ticket("a")]);
    const { sessionId } = await agent.call("start_work_session");
    const writes = atOnce([
      ...times(30, (n) => operation(specificationId, { type: "create_ticket", epicId, ...ticket(`t${n}`) })),
      ...times(30, (n) => ["action_work_session", { ticketId: ids.a, notes: `Note ${n}` }]),
    ]);
    const seen = [];
    for (let polls = 0; seen.length < 66 && polls < 5000; polls++) {
      seen.push(...(await asAdmin("GET", `/api/v1/events?after=${seen.at(-1) ?? 0}`)).body.items.map(({ id }) => id));
    }
    expect(new Set(outcomes(await writes))).toEqual(new Set(["ok"]));
    expect(seen).toEqual(times(66, (n) => n + 1));
    expect(
      (await agent.call("list", { type: "tickets", limit: 50 })).items.map(({ ticketNumber }) => ticketNumber),
    ).toEqual(times(31, (n) => n + 1));
    expect(new Set((await agent.call("get", { type: "work_session", id: sessionId })).notes).size).toBe(30);
  });

  it("the gate judged the plan that became ready", async () => {
    const { agent, atOnce } = await project();
    const { ids, specificationId } = await draftPlan(agent, [ticket("a")]);
    const [edit, gate] = await atOnce([
      operation(specificationId, { type: "ticket_step_actions", ticketId: ids.a, remove: [0] }),
      ["complete_planning_session", { specificationId }],
    ]);
    const { status, implementation } = await agent.call("get", { type: "ticket", id: ids.a });
    expect([edit.error?.code, status, implementation.steps.length]).toEqual(
      gate.result.passed ? ["gate_failed", "ready", 1] : [undefined, "pending", 0],
    );
  });

  it("one of two proposals for a document lands, and the other is a conflict", async () => {
    const { agent, atOnce } = await project();
    const put = (content, ticketId?) =>
      agent.call("workspace", { operation: "put", path: "api.json", content, ticketId });
    await put(petsApi());
    const contracts = [{ path: "api.json", role: "changes" }];
    const { ids } = await readyPlan(agent, [ticket("a", { contracts }), ticket("b", { contracts })]);
    for (const key of ["a", "b"]) {
      await agent.call("start_work_session", { ticketId: ids[key] });
      await put(compatible(key), ids[key]);
    }
    const attempts = await atOnce([completion(ids.a), completion(ids.b)]);
    expect(outcomes(attempts)).toEqual(["conflict", "ok"]);
    const [winner, loser] = attempts[0].result ? ["a", "b"] : ["b", "a"];
    expect(await agent.call("workspace", { operation: "get", path: "api.json" })).toMatchObject({
      revision: 2,
      content: compatible(winner),
    });
    expect(await statusOf(agent, ids[loser])).toBe("active");
  });

  it("one of two edges that close a cycle through two specifications is refused", async () => {
    const { agent, atOnce } = await project();
    for (const key of ["a", "b"]) await readyPlan(agent, [ticket(key)]);
    const depend = (ticketId, upstream) => ["ticket", { operation: "edit", ticketId, addDependsOn: [upstream] }];
    expect(outcomes(await atOnce([depend("#1", "#2"), depend("#2", "#1")]))).toEqual(["cycle", "ok"]);
  });

  it.each([
    ["cancel", { reason: "Not needed" }, { b: "ready", ticketCount: 1 }],
    ["split", { tickets: [ticket("x"), ticket("y")] }, { b: "pending", ticketCount: 3 }],
  ])("a %s and a completion of that ticket happen in one order", async (name, args, ifChanged) => {
    const { agent, atOnce } = await project();
    const { ids, specificationId } = await readyPlan(agent, [ticket("a"), ticket("b", { dependsOn: ["a"] })]);
    await agent.call("start_work_session");
    const attempts = await atOnce([["ticket", { operation: name, ticketId: ids.a, ...args }], completion(ids.a)]);
    expect(outcomes(attempts)).toEqual(["invalid_state", "ok"]);
    const specification = await agent.call("get", { type: "specification", id: specificationId });
    expect({ ...specification, a: await statusOf(agent, ids.a), b: await statusOf(agent, ids.b) }).toMatchObject(
      attempts[0].result
        ? { a: "cancelled", completedTicketCount: 0, cancelledTicketCount: 1, ...ifChanged }
        : { a: "done", b: "ready", ticketCount: 2, completedTicketCount: 1, cancelledTicketCount: 0 },
    );
  });

  it("a reopening and a claim of its dependent leave that waiting, or held and told", async () => {
    const { agent, atOnce } = await project();
    const { ids } = await readyPlan(agent, [ticket("a"), ticket("b", { dependsOn: ["a"] })]);
    await finish(agent, ids.a);
    const [reopening, claim] = await atOnce([
      ["ticket", { operation: "reopen", ticketId: ids.a, reason: "Red" }],
      ["start_work_session", { ticketId: ids.b }],
    ]);
    const { total: told } = await agent.call("list", { type: "comments", ticketId: ids.b });
    expect([reopening.error, await statusOf(agent, ids.b), told]).toEqual(
      claim.result ? [undefined, "active", 1] : [undefined, "pending", 0],
    );
    await agent.attempt("action_work_session", { ticketId: ids.b, release: true });
    expect(await statusOf(agent, ids.b)).toBe("pending");
  });

  it("repeats of one idempotency key make one change", async () => {
    const { agent, atOnce } = await project();
    const call = ["create_specification", { title: "Once", idempotencyKey: randomUUID() }];
    expect(new Set((await atOnce(times(10, () => call))).map(({ result }) => result.id)).size).toBe(1);
    expect((await agent.call("list", { type: "specifications" })).total).toBe(1);
  });
});

it("20 of 50 waiters get the 20 tickets that become ready, and the rest go on waiting", async () => {
  const { agent, tokens } = await project();
  const behind = (key, count) => times(count, (n) => ticket(`${key}${n}`, { dependsOn: [key] }));
  const { ids } = await readyPlan(agent, [ticket("a"), ticket("b"), ...behind("a", 20), ...behind("b", 30)]);
  for (const ticketId of [ids.a, ids.b]) await agent.call("start_work_session", { ticketId });
  const answers = [];
  const waiters = times(50, async (n) => {
    const { body } = await http(servers[n % 2].url, tokens.write, "POST", "/api/v1/tools/start_work_session", {
      waitSeconds: 25,
    });
    answers.push(body.ticket?.key);
  });
  await setTimeout(1000);
  await agent.call(...completion(ids.a));
  await expect.poll(() => answers, { timeout: 20_000 }).toHaveLength(20);
  await setTimeout(300);
  expect(answers.toSorted()).toEqual(times(20, (n) => `a${n}`).sort());
  await agent.call(...completion(ids.b));
  await Promise.all(waiters);
  expect(answers.slice(20).sort()).toEqual(times(30, (n) => `b${n}`).sort());
});

it("an expired holder and a new claimer leave one owner", async () => {
  const { agent, atOnce, configure } = await project({ leaseSeconds: 1 });
  const ticketIds = Object.values(
    (
      await readyPlan(
        agent,
        times(20, (n) => ticket(`t${n}`)),
      )
    ).ids,
  );
  const claims = await atOnce(ticketIds.map((ticketId) => ["start_work_session", { ticketId }]));
  await configure({ leaseSeconds: 3600 });
  await setTimeout(1100);
  for (const [n, ticketId] of ticketIds.entries()) {
    const calls = [
      ["action_work_session", { ticketId, sessionId: claims[n].result.sessionId, notes: "Back" }],
      ["start_work_session", { ticketId }],
    ];
    expect(outcomes(await atOnce(n % 2 ? calls : calls.reverse())).join()).toMatch(
      /^(already_claimed,ok|ok,session_superseded)$/,
    );
    expect((await agent.call("list", { type: "work_sessions", ticketId, status: ["active"] })).total).toBe(1);
  }
});

it("a token revoked on one replica stops on the other within a second", async () => {
  const { asAdmin } = await project();
  const { id, token } = (await asAdmin("POST", "/api/v1/tokens", { name: "x", role: "read" })).body;
  const status = async () => (await http(servers[1].url, token, "GET", "/api/v1/project")).status;
  expect(await status()).toBe(200);
  await asAdmin("DELETE", `/api/v1/tokens/${id}`);
  await setTimeout(REVOKED_WITHIN_MS);
  expect(await status()).toBe(401);
});
