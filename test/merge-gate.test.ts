import { sql } from "drizzle-orm";
import { describe, expect, it } from "vitest";
import { noticeOverdueMerges } from "../src/jobs/record-overdue-merges.js";
import { claimedChange, path } from "./harness/contracts.js";
import { breaking, compatible, petsApi } from "./harness/documents.js";
import { EVIDENCE, readyPlan, statusOf, ticket, touching } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();
const [FIRST, SECOND, MERGE] = ["a", "b", "c"].map((digit) => digit.repeat(40));
const submission = (ticketId, commit = FIRST) => ({ ticketId, ...EVIDENCE, branch: "feat/a", commit });
const needs = async (client) => (await client.call("get_report", { type: "attention" })).items;

/** Under the merge gate: a -> b -> c, a rival for a's file, and `a` claimed. */
async function claimed(settings = { mergeGate: true }) {
  const project = await service.newProject(settings);
  const plan = await readyPlan(project.agent, [
    ticket("a", touching("x.ts")),
    ticket("b", { dependsOn: ["a"] }),
    ticket("c", { dependsOn: ["b"] }),
    ticket("rival", touching("x.ts")),
  ]);
  const { sessionId } = await project.agent.call("start_work_session");
  const ci = await project.newClient("ci");
  const ticketId = plan.ids.a;
  return {
    ...project,
    ...plan,
    ci,
    ticketId,
    sessionId,
    submit: (commit?, more = {}) =>
      project.agent.call("complete_work_session", { ...submission(ticketId, commit), ...more }),
    report: (operation, args) => ci.call("ticket", { operation, ticketId, ...args }),
  };
}

describe("the merge gate", () => {
  it("keeps a ticket merging, its dependents waiting and its files taken, until the merge is reported", async () => {
    const { agent, ticketId, ids, submit, report } = await claimed();
    expect(await agent.refusal("complete_work_session", { ticketId, ...EVIDENCE, branch: "feat/a" })).toMatchObject({
      code: "gate_failed",
      message: expect.stringMatching(/needs commit.*noChange/),
    });
    expect(await submit(FIRST, { awaitMerge: false })).toMatchObject({
      ticket: { status: "merging", branch: "feat/a" },
      unblocked: [],
    });
    expect((await submit()).ticket.status).toBe("merging");
    expect(await agent.call("start_work_session")).toMatchObject({
      next: "wait",
      remaining: { merging: 1, ready: 1, pending: 2 },
    });
    expect((await agent.refusal("ticket", { operation: "merged", ticketId, commit: MERGE })).code).toBe("forbidden");
    const { tools } = await agent.mcp.listTools();
    expect(tools.find(({ name }) => name === "ticket").inputSchema.properties.operation.enum).not.toContain("merged");

    expect(await report("merged", { commit: MERGE })).toMatchObject({
      ticket: { status: "done" },
      unblocked: [{ id: ids.b }],
    });
    await agent.call("ticket", { operation: "reopen", ticketId, reason: "A bug" });
    expect((await report("merged", { commit: MERGE.slice(0, 7) })).ticket.status).toBe("ready");
  });

  it("is asked for in one call, and is passed with noChange, which the review shows", async () => {
    const { agent, ids, specificationId, submit, configure } = await claimed({});
    expect((await submit(FIRST, { awaitMerge: true })).ticket.status).toBe("merging");
    await configure({ mergeGate: true });
    await agent.call("start_work_session", { ticketId: ids.rival });
    await agent.call("complete_work_session", { ticketId: ids.rival, ...EVIDENCE, noChange: true });
    const { tickets } = await agent.call("review_specification", { specificationId, action: "show" });
    expect([tickets[0].noChange, tickets[3]]).toMatchObject([undefined, { status: "done", noChange: true }]);
  });

  it("sends a ticket back for a failed check on its commit, and only records one on an older commit", async () => {
    const { agent, submit, report } = await claimed();
    await submit(FIRST.slice(0, 8));
    const failure = { name: "npm test", passed: false, output: "1 failed", url: "https://ci.example.com/1" };
    expect((await report("check", { ...failure, commit: FIRST })).ticket).toMatchObject({
      status: "ready",
      failures: 1,
    });
    expect((await report("check", { ...failure, commit: FIRST })).ticket.failures).toBe(1);
    expect(await agent.call("start_work_session", { ticketId: "#1" })).toMatchObject({
      ticket: { branch: "feat/a", testResults: [{ passed: false, verified: true }] },
      thread: [{ author: "ci", text: expect.stringMatching(/npm test failed.*1 failed/s) }],
      previousAttempts: [{ tests: [{ passed: true, verified: false }] }],
    });
    expect((await submit(SECOND)).ticket.testResults).toEqual([{ command: "npm test", passed: true, verified: false }]);
    expect((await report("check", { ...failure, name: "lint", commit: FIRST })).ticket.status).toBe("merging");
    const { ticket: checked } = await report("check", { name: "npm test", passed: true, commit: SECOND });
    expect(checked.testResults).toEqual([{ command: "npm test", passed: true, verified: true }]);
  });

  it("ends the same when a check or the merge comes before the completion", async () => {
    const early = await claimed();
    await early.report("check", { name: "build", passed: false, commit: FIRST });
    expect((await early.submit()).ticket).toMatchObject({ status: "ready", failures: 1 });

    const { agent, specificationId, submit, report } = await claimed();
    expect((await report("merged", { commit: MERGE })).ticket.status).toBe("done");
    expect((await submit()).ticket).toMatchObject({ status: "done", acceptanceCriteria: [{ validated: true }] });
    expect((await agent.call("review_specification", { specificationId, action: "show" })).tickets[0].summary).toBe(
      "Done",
    );
  });

  it("asks for a person, once, when a merge has waited for a day", async () => {
    const { id, agent, ticketId, submit, report } = await claimed();
    await submit();
    expect(await needs(agent)).toEqual([]);
    await service.database.write(id, ({ db }) =>
      db.execute(sql`update tickets set submitted_at = submitted_at - interval '25 hours'`).execute(),
    );
    for (const _ of [1, 2]) await noticeOverdueMerges({ database: service.database });
    expect(await needs(agent)).toMatchObject([{ kind: "merge", ticketId }]);
    const { items } = await agent.call("get_report", { type: "activity" });
    expect(items.filter(({ type }) => type === "attention.raised")).toMatchObject([{ data: { kind: "merge" } }]);
    await report("merged", { commit: MERGE });
    expect(await needs(agent)).toEqual([]);
  });

  it("lets no write token free a dependent ahead of the merge", async () => {
    const { agent, admin, ticketId, ids, specificationId, epicId, submit } = await claimed();
    const plan = (operation) => ["action_planning_session", { specificationId, operation }];
    const escapes = [
      ["ticket", { operation: "cancel", ticketId, reason: "…" }],
      ["ticket", { operation: "edit", ticketId: ids.b, removeDependsOn: [ticketId] }],
      ["ticket", { operation: "edit", ticketId: ids.c, removeDependsOn: [ids.b] }],
      plan({ type: "delete_dependencies", dependencies: [{ ticketId: ids.b, dependsOn: [ticketId] }] }),
      plan({ type: "delete_ticket", ticketId: ids.b }),
      plan({ type: "delete_ticket", ticketId }),
    ];
    async function tryAll() {
      for (const call of escapes)
        expect((await agent.refusal(...call)).code, JSON.stringify(call)).toMatch(/forbidden|invalid_state/);
      expect([await statusOf(agent, ids.b), await statusOf(agent, ids.c)]).toEqual(["pending", "pending"]);
    }
    await tryAll();
    await submit();
    await tryAll();
    await agent.call("ticket", { operation: "reopen", ticketId, reason: "To get round" });
    await tryAll();
    const [part] = (await agent.call("ticket", { operation: "split", ticketId, tickets: [ticket("part")] })).tickets;
    expect((await agent.refusal("ticket", { operation: "cancel", ticketId: part.id, reason: "…" })).code).toBe(
      "forbidden",
    );

    const { ticket: unstarted } = await agent.call("ticket", { operation: "create", epicId, ...ticket("idea") });
    await agent.call("ticket", { operation: "cancel", ticketId: unstarted.id, reason: "Never begun" });
    await admin.call("ticket", { operation: "cancel", ticketId: part.id, reason: "Dropped" });
    expect(await statusOf(agent, ids.b)).toBe("ready");
  });

  it("is not got round by cancelling a dependent for a while, or by splitting again and again", async () => {
    const { agent, ticketId, ids } = await claimed();
    const cancel = (id) => agent.attempt("ticket", { operation: "cancel", ticketId: id, reason: "…" });
    for (const id of [ids.c, ids.b]) expect((await cancel(id)).error).toBeUndefined();
    expect((await cancel(ticketId)).error.code).toBe("forbidden");
    await agent.call("ticket", { operation: "reopen", ticketId: ids.b, reason: "…" });

    let part = { id: ticketId };
    for (let depth = 0; depth < 21; depth++) {
      const split = { operation: "split", ticketId: part.id, tickets: [ticket(`part${depth}`)] };
      [part] = (await agent.call("ticket", split)).tickets;
    }
    expect([(await cancel(part.id)).error.code, await statusOf(agent, ids.b)]).toEqual(["forbidden", "pending"]);
  });

  it("holds with the setting off, once a ticket has been submitted", async () => {
    const { agent, ticketId, ids, submit } = await claimed({});
    const reopen = () => agent.call("ticket", { operation: "reopen", ticketId, reason: "To get round" });
    await submit(FIRST, { awaitMerge: true });
    await reopen();
    await agent.call("start_work_session", { ticketId });
    expect((await agent.refusal("complete_work_session", { ticketId, ...EVIDENCE })).code).toBe("gate_failed");
    expect((await submit(SECOND, { awaitMerge: false })).ticket.status).toBe("merging");

    await reopen();
    const [{ id }] = (await agent.call("ticket", { operation: "split", ticketId, tickets: [ticket("part")] })).tickets;
    expect((await agent.refusal("ticket", { operation: "cancel", ticketId: id, reason: "…" })).code).toBe("forbidden");
    await agent.call("start_work_session", { ticketId: id });
    expect((await agent.call("complete_work_session", submission(id))).ticket.status).toBe("merging");
    expect(await statusOf(agent, ids.b)).toBe("pending");
  });
});

describe("a proposal under the merge gate", () => {
  async function submitted(content) {
    const change = await claimedChange(service);
    const { agent, ticketId, propose, approve, configure, newClient } = change;
    await configure({ mergeGate: true });
    if ((await propose(content)).result.report.needsApproval) await approve();
    expect((await agent.refusal("complete_work_session", { ticketId, ...EVIDENCE, noChange: true })).message).toMatch(
      /withdraw/,
    );
    await agent.call("complete_work_session", submission(ticketId));
    const ci = await newClient("ci");
    return { ...change, ci, merge: () => ci.call("ticket", { operation: "merged", ticketId, commit: MERGE }) };
  }

  it("lands with the merge, and not by any upload of a write token", async () => {
    const { agent, ids, put, stored, merge } = await submitted(breaking());
    expect((await put(agent, path, compatible())).error).toMatchObject({
      code: "forbidden",
      message: expect.stringMatching(/sync/),
    });
    expect((await put(agent, "new.json", petsApi())).result.changed).toEqual(["new.json"]);
    expect(await stored()).toBe(petsApi());
    const { items } = await agent.call("workspace", { operation: "approvals", branch: "feat/a" });
    expect(items).toMatchObject([{ path, ticketNumber: 1, fingerprints: [expect.any(String)] }]);
    expect((await merge()).ticket.contractReports).toMatchObject([{ approval: { by: "admin" }, landedIn: 3 }]);
    expect([await stored(), await needs(agent)]).toEqual([breaking(), []]);
    expect((await agent.call("get", { type: "ticket", id: ids.reader })).discoveries).toHaveLength(1);
  });

  it("is not landed by an upload where no ticket has named its document", async () => {
    const { agent, admin, ticketId, submit } = await claimed();
    const put = { operation: "put", path: "new.json", content: petsApi() };
    await agent.call("workspace", { ...put, ticketId });
    await submit();
    await admin.call("workspace", { ...put, path: "stored.json" });
    const overwrite = { ...put, path: "stored.json", content: compatible() };
    for (const args of [put, overwrite, { operation: "delete", path: "stored.json" }])
      expect((await agent.refusal("workspace", args)).code).toBe("forbidden");
  });

  it("leaves a document that has moved, marked as behind, and its approval covers the next sync", async () => {
    const { agent, ci, ticketId, put, stored, merge } = await submitted(breaking());
    await put(ci, path, compatible("theirs"));
    expect((await merge()).ticket.status).toBe("done");
    const isBehind = async () => (await agent.call("workspace", { operation: "list" })).items[0].behind;
    expect([await stored(), await isBehind()]).toEqual([compatible("theirs"), true]);
    await put(ci, path, breaking("theirs"));
    expect([await isBehind(), await needs(agent)]).toEqual([undefined, []]);
    expect((await agent.call("get", { type: "ticket", id: ticketId })).contractReports).toMatchObject([
      { approval: { by: "admin" } },
    ]);
  });

  it("does not stop a pipeline's break, which needs a person and which the pipeline cannot approve", async () => {
    const { agent, ci, ids, ticketId, put } = await submitted(compatible());
    expect((await put(ci, path, breaking())).result.revision).toBe(2);
    expect(await needs(agent)).toMatchObject([{ kind: "contract_broken" }]);
    expect((await agent.call("get", { type: "ticket", id: ids.reader })).discoveries).toHaveLength(1);
    for (const args of [
      { operation: "acknowledge", revision: 2 },
      { operation: "approve", ticketId, reason: "…" },
    ]) {
      expect((await ci.refusal("workspace", args)).code).toBe("forbidden");
    }
  });

  it("can be withdrawn by its holder", async () => {
    const { agent, ticketId, propose } = await claimedChange(service);
    await propose(breaking());
    await agent.call("workspace", { operation: "withdraw", ticketId });
    expect(await needs(agent)).toEqual([]);
    expect((await agent.call("complete_work_session", { ticketId, ...EVIDENCE, noChange: true })).ticket.status).toBe(
      "done",
    );
  });
});
