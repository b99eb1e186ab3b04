// What `import_plan` takes for work that comes from another tool.
import { expect, it } from "vitest";
import { ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();
const source = (id) => ({ format: "beads", name: "shop", id });
const history = (id, closed = { as: "done" }) => ({ key: id, title: id, source: source(id), closed });

async function running(tickets) {
  const { agent, admin } = await service.newProject();
  const { id: specificationId } = await agent.call("create_specification", { title: "Shop", description: "A shop" });
  await agent.call("start_planning_session", { specificationId });
  const call = (operation) => ["action_planning_session", { specificationId, operation }];
  const { epicIds } = await agent.call(
    ...call({ type: "import_plan", epics: [{ title: "All", description: "All", tickets }] }),
  );
  await agent.call("complete_planning_session", { specificationId });
  const adding = (more, fields) =>
    call({ type: "import_plan", epics: [{ epicId: epicIds[0], tickets: more }], ...fields });
  return { agent, admin, specificationId, call, adding };
}

it("counts history, and lets the review tell it from work that was done here", async () => {
  const { agent, admin, specificationId } = await running([
    history("old", { as: "done", at: "2026-01-05" }),
    history("dropped", { as: "cancelled", reason: "Too dear" }),
    history("again", { as: "done", at: "2999-01-01" }),
  ]);
  expect(await agent.call("get", { type: "specification", id: specificationId })).toMatchObject({
    status: "ready_for_review",
    ticketCount: 2,
    completedTicketCount: 2,
    cancelledTicketCount: 1,
  });
  await agent.call("ticket", { operation: "reopen", ticketId: "#3", reason: "It broke" });
  await agent.call("start_work_session", { ticketId: "#3" });
  await agent.call("complete_work_session", { ticketId: "#3", summary: "Mended" });

  const { tickets, dropped } = await admin.call("review_specification", { specificationId, action: "start" });
  expect(tickets.map(({ imported, source }) => [source.id, imported])).toEqual([
    ["old", true],
    ["dropped", true],
    ["again", undefined],
  ]);
  expect(dropped).toMatchObject([
    { ticketNumber: 2, text: expect.stringMatching(/^Imported as cancelled.*Too dear/s) },
  ]);
  const { days } = await agent.call("get_report", {
    type: "implementation",
    scope: "specification",
    scopeId: specificationId,
  });
  expect(days).toMatchObject([{ completed: 1 }]);
});

it("closes no ticket that exists, whatever its key or source", async () => {
  const { agent, call, adding } = await running([
    ticket("a", { source: source("a") }),
    ticket("b", { dependsOn: ["a"] }),
  ]);
  expect(await agent.refusal(...adding([history("a")]))).toMatchObject({ code: "conflict" });
  expect((await agent.refusal(...adding([{ title: "A", closed: { as: "done" } }]))).message).toContain(
    "needs its source",
  );
  await agent.call(...adding([{ ...history("a"), source: source("other") }]));
  const split = { operation: "split", ticketId: "#1", tickets: [ticket("part", history("part"))] };
  expect(await agent.refusal("ticket", split)).toMatchObject({ code: "invalid_arguments" });
  const { items } = await agent.call("list", { type: "tickets" });
  expect(items.map(({ status }) => status)).toEqual(["ready", "pending", "done"]);
  expect((await agent.refusal(...call({ type: "justify", check: "missing-steps", reason: "None" }))).message).toContain(
    "entityId",
  );
});

it("asks a block as a question, whose answer frees the ticket", async () => {
  const { agent } = await running([ticket("a", { blockReason: "Still wanted?" })]);
  const [{ questionId, summary }] = (await agent.call("get_report", { type: "attention" })).items;
  expect(summary).toContain("Still wanted?");
  const answered = await agent.call("ticket", { operation: "answer", ticketId: "#1", text: "Yes", questionId });
  expect(answered.ticket.status).toBe("ready");
});

it("waives only the named checks, and only for what the call adds", async () => {
  const { agent, call, adding } = await running([ticket("a", { testCommands: [] })]);
  const bare = [{ title: "Bare", description: "Bare" }];
  const waive = (...checks) => ({ waive: { checks, reason: "It never had any" } });
  expect(await agent.refusal(...adding(bare, waive("missing-steps")))).toMatchObject({ code: "gate_failed" });
  await agent.call(...adding(bare, waive("missing-steps", "missing-acceptance-criteria", "missing-tests")));
  const { waived, findings } = await agent.call(...call({ type: "get_planning_status" }));
  expect(waived.map(({ message }) => message.slice(0, 2))).toEqual(["#2", "#2", "#2"]);
  expect(findings).toMatchObject([{ check: "missing-tests", message: expect.stringContaining("#1") }]);
});

it("shows no project another's sources", async () => {
  await running([history("old")]);
  const { tokens } = await service.newProject();
  expect((await service.http(tokens.write, "GET", "/api/v1/imported?nameEndsWith=shop")).body).toEqual({ items: [] });
});
