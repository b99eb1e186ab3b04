import { describe, expect, it } from "vitest";
import { DiffWorkers } from "../src/domain/workspace/diff-workers.js";
import { callTool } from "../src/tools/call-tool.js";
import { breaking, compatible, petsApi, splitPetsApi } from "./harness/documents.js";
import { EVIDENCE, readyPlan, statusOf, ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();
const path = "openapi.json";
const changes = { contracts: [{ path, role: "changes" }] };
const uses = (operations) => ({ contracts: [{ path, role: "uses", operations }] });

/** A project whose API is stored, with the ticket `change` claimed. */
async function claimedChange({ files = { [path]: petsApi() }, settings = undefined } = {}) {
  const project = await service.newProject(settings);
  const { agent } = project;
  const put = (client, file, content, more = {}) =>
    client.attempt("workspace", { operation: "put", path: file, content, ...more });
  for (const [file, content] of Object.entries(files)) await put(agent, file, content);
  const plan = await readyPlan(agent, [
    ticket("change", changes),
    ticket("reader", uses(["get /pets/{petId}"])),
    ticket("bystander", uses(["GET /health"])),
    ticket("rival", changes),
  ]);
  const ticketId = plan.ids.change;
  const claim = await agent.call("start_work_session", { ticketId, agent: "one" });
  return {
    ...project,
    ...plan,
    claim,
    ticketId,
    put,
    propose: (content, more = {}) => put(agent, path, content, { ticketId, ...more }),
    complete: () => agent.attempt("complete_work_session", { ticketId, ...EVIDENCE }),
    approve: (more = {}) =>
      project.admin.attempt("workspace", { operation: "approve", ticketId, reason: "Agreed", ...more }),
    stored: async (file = path) => (await agent.call("workspace", { operation: "get", path: file })).content,
  };
}

describe("the contract gate", () => {
  it("refuses a removed response field with the payload, and lands the fix", async () => {
    const { agent, ticketId, ids, propose, complete, stored } = await claimedChange();
    expect((await complete()).error).toMatchObject({ code: "gate_failed", missing: { contracts: [path] } });
    expect((await propose(breaking())).result.report).toMatchObject({
      passed: false,
      needsApproval: true,
      summary: { breaking: 1 },
    });
    const { error } = await complete();
    expect(error).toMatchObject({
      code: "breaking_change",
      changes: [{ code: "property-removed", example: { validIn: "after" } }],
    });
    expect(error.changes[0].example.value).not.toHaveProperty("name");
    expect(error.message).toContain(JSON.stringify(error.changes[0].example.value));
    expect([await statusOf(agent, ticketId), await stored()]).toEqual(["active", petsApi()]);

    await propose(compatible());
    expect((await complete()).result.contracts).toMatchObject([{ path, passed: true, landedIn: 2 }]);
    expect(await stored()).toBe(compatible());
    expect((await agent.call("get", { type: "ticket", id: ids.reader })).discoveries).toEqual([]);
  });

  it("lands what an admin approved, and tells the tickets that use the operation", async () => {
    const { agent, admin, ticketId, ids, specificationId, propose, approve, complete, stored } = await claimedChange();
    await propose(breaking());
    const [waiting] = (await admin.call("workspace", { operation: "proposals" })).items;
    expect(waiting.ticket.id).toBe(ticketId);
    await approve({ digest: waiting.digest });
    expect((await admin.call("workspace", { operation: "proposals" })).items).toEqual([]);
    await complete();
    expect((await agent.call("get", { type: "ticket", id: ticketId })).contractReports).toMatchObject([
      { approval: { by: "admin", reason: "Agreed" }, landedIn: 2 },
    ]);
    expect(await stored()).toBe(breaking());

    const { relatedDiscoveries } = await agent.call("start_work_session", { ticketId: ids.reader });
    expect(relatedDiscoveries).toMatchObject([
      { ticketId, operations: ["GET /pets/{id}"], summary: expect.stringMatching(/name/) },
    ]);
    expect((await agent.call("start_work_session", { ticketId: ids.bystander })).relatedDiscoveries).toEqual([]);
    const review = await agent.call("review_specification", { specificationId, action: "show" });
    expect(review.tickets[0].contractChanges).toMatchObject([{ path, summary: { breaking: 1 } }]);
  });

  it("takes the unchanged document as the word that nothing changed", async () => {
    const { agent, propose, complete } = await claimedChange();
    await propose(petsApi());
    expect((await complete()).result.contracts).toMatchObject([{ passed: true, summary: { total: 0 } }]);
    expect((await agent.call("workspace", { operation: "history" })).total).toBe(1);
  });

  it("does not hold a remote $ref that was there before against a change", async () => {
    const remote = (title) => petsApi({ title, properties: { owner: { $ref: "https://example.com/owner.json" } } });
    const { propose, complete } = await claimedChange({ files: { [path]: remote("Pet") } });
    expect((await propose(remote("A pet"))).result.report.changes.map(({ code }) => code)).toContain("unresolved-ref");
    expect((await complete()).result.ticket.status).toBe("done");
  });

  it("tells the agent how to send a small and a large proposal", async () => {
    const { agent, claim, tokens } = await claimedChange();
    const [{ smallFile, largeFile }] = claim.howToPropose;
    const call = JSON.parse(/workspace\((.*)\)$/.exec(smallFile)[1]);
    expect((await agent.call("workspace", { ...call, content: compatible() })).report.passed).toBe(true);
    const answer = await service.http(tokens.write, "PUT", /'(http.*)'$/.exec(largeFile)[1], breaking());
    expect(answer.body).toMatchObject({ path, revision: 1, report: { passed: false } });
  });

  it("keeps the earlier proposal when a later one does not parse, also for the next holder", async () => {
    const { agent, ticketId, propose, complete, stored } = await claimedChange();
    await propose(compatible());
    expect((await propose('{\n"openapi": }')).error).toMatchObject({ code: "invalid_document", line: 2 });
    expect((await propose('{"type": "string"}')).error.code).toBe("invalid_document");
    await agent.call("action_work_session", { ticketId, release: true });
    await agent.call("start_work_session", { ticketId });
    expect((await agent.call("workspace", { operation: "get", path, ticketId })).content).toBe(compatible());
    expect(
      (await agent.call("specdiff_compare", { beforePath: path, afterPath: path, afterTicketId: ticketId })).summary
        .info,
    ).toBe(1);
    expect((await complete()).result.ticket.status).toBe("done");
    expect(await stored()).toBe(compatible());
  });

  it("names who changed the document since the claim, and takes the merged version", async () => {
    const { agent, ids, put, propose, complete, stored } = await claimedChange();
    await propose(compatible("mine"));
    await agent.call("start_work_session", { ticketId: ids.rival, agent: "two" });
    await put(agent, path, compatible("theirs"), { ticketId: ids.rival });
    await agent.call("complete_work_session", { ticketId: ids.rival, ...EVIDENCE });
    const { error } = await complete();
    expect(error).toMatchObject({ code: "conflict", revision: 2, message: expect.stringMatching(/by two for #4/) });
    await propose(compatible("mine", "theirs"));
    expect((await complete()).error.code).toBe("conflict");
    expect((await propose(compatible("mine", "theirs"), { baseRevision: 3 })).error.code).toBe("invalid_arguments");
    await propose(compatible("mine", "theirs"), { baseRevision: 2 });
    await complete();
    expect(await stored()).toBe(compatible("mine", "theirs"));
  });

  it("keeps the reports and drops the refusals when it is off", async () => {
    const { agent, ids, put, propose, complete } = await claimedChange({ settings: { contractGate: false } });
    expect((await propose(breaking())).result.report).toMatchObject({ passed: false, needsApproval: false });
    expect((await complete()).result.contracts).toMatchObject([{ summary: { breaking: 1 }, landedIn: 2 }]);
    expect((await agent.call("get", { type: "ticket", id: ids.reader })).discoveries).toHaveLength(1);
    expect((await put(agent, path, '{"openapi": "3.1.0", "paths": {}}')).result.revision).toBe(3);
    await agent.call("start_work_session", { ticketId: ids.rival });
    await agent.call("complete_work_session", { ticketId: ids.rival, ...EVIDENCE });
  });
});

describe("a write token cannot get a breaking change in", () => {
  it("by a direct upload or a delete, on any door, as an admin can", async () => {
    const { agent, admin, tokens, put, stored } = await claimedChange();
    const rest = async (...request) => (await service.http(tokens.write, ...request)).body.error;
    const refusals = [
      (await put(agent, path, breaking())).error,
      (await put(agent, `./x/../${path}`, breaking())).error,
      await agent.refusal("workspace", { operation: "delete", path }),
      await rest("PUT", `/api/v1/workspace/files/${path}`, breaking()),
      await rest("DELETE", `/api/v1/workspace/files/${path}`),
      await rest("POST", "/api/v1/workspace/revisions", { files: [{ path, content: breaking() }] }),
    ];
    expect(refusals.map(({ code }) => code)).toEqual(Array(6).fill("breaking_change"));
    expect(await stored()).toBe(petsApi());
    expect((await put(agent, path, compatible())).result.revision).toBe(2);
    expect((await put(admin, path, breaking())).result.revision).toBe(3);
  });

  it("by editing or deleting a referenced file, directly or in another ticket's proposal", async () => {
    const files = splitPetsApi();
    const { agent, put, operate, epicId, stored } = await claimedChange({ files });
    const loosened = JSON.stringify({ type: "object" });
    expect((await put(agent, "schemas/pet.json", loosened)).error.code).toBe("breaking_change");
    expect((await put(agent, "schemas/name.json", '{"type": "integer"}')).error.code).toBe("breaking_change");
    expect((await agent.refusal("workspace", { operation: "delete", path: "schemas/name.json" })).code).toBe(
      "breaking_change",
    );
    const { id: ticketId } = await operate("create_ticket", { epicId, ...ticket("undeclared") });
    await agent.call("start_work_session", { ticketId });
    await put(agent, "schemas/pet.json", loosened, { ticketId });
    expect((await agent.refusal("complete_work_session", { ticketId, ...EVIDENCE })).code).toBe("breaking_change");
    expect(await stored("schemas/pet.json")).toBe(files["schemas/pet.json"]);
  });

  it("by swapping a schema for a remote $ref", async () => {
    const { agent, put, propose, complete } = await claimedChange();
    const remote = petsApi({ $ref: "https://example.com/pet.json" });
    expect((await put(agent, path, remote)).error).toMatchObject({
      code: "breaking_change",
      changes: [{ code: "unresolved-ref" }],
    });
    await propose(remote);
    expect((await complete()).error.code).toBe("breaking_change");
  });

  it("by planning the contract away", async () => {
    const { agent, admin, ticketId, ids, specificationId, operate, put, propose, complete } = await claimedChange();
    await propose(breaking());
    await agent.call("action_work_session", { ticketId, release: true });
    await agent.call("reopen_specification", { specificationId });
    await operate("ticket_contract_actions", { ticketId, remove: [path] });
    for (const other of [ids.reader, ids.bystander, ids.rival]) await operate("delete_ticket", { ticketId: other });
    await agent.call("complete_planning_session", { specificationId });
    await agent.call("start_work_session", { ticketId });
    expect((await complete()).error.code).toBe("breaking_change");
    expect((await put(agent, path, breaking())).error.code).toBe("breaking_change");
    expect((await agent.refusal("workspace", { operation: "unguard", path })).code).toBe("forbidden");
    await admin.call("workspace", { operation: "unguard", path });
    expect((await put(agent, path, breaking())).result.revision).toBe(2);
  });

  it("by approving its own, or by changing the proposal around an approval", async () => {
    const { agent, admin, ticketId, propose, approve, complete } = await claimedChange();
    await propose(breaking());
    expect((await agent.refusal("workspace", { operation: "approve", ticketId, reason: "Mine" })).code).toBe(
      "forbidden",
    );
    const [{ digest }] = (await admin.call("workspace", { operation: "proposals" })).items;
    const worse = petsApi({ type: "object" });
    await propose(worse);
    expect((await approve({ digest })).error.code).toBe("conflict");
    await propose(breaking());
    await approve({ digest });
    await propose(worse);
    expect((await complete()).error.code).toBe("breaking_change");
    await propose(breaking("harmless"));
    expect((await complete()).result.ticket.status).toBe("done");
  });

  it("by changing what an approved change was too large or too unclear to show", async () => {
    const values = (prefix) => ({
      type: "string",
      enum: Array.from({ length: 200 }, (_, n) => `${prefix}-value-${n}`),
    });
    const rule = (condition, consequence) =>
      `{"if": {"required": ["${condition}"]}, "then": {"required": ["${consequence}"]}}`;
    for (const [original, approved, swapped] of [
      [{ type: "string" }, values("a"), values("b")].map((schema) => JSON.stringify(schema)),
      [rule("a", "x"), rule("b", "x"), rule("b", "y")],
    ]) {
      const { propose, approve, complete } = await claimedChange({ files: { [path]: original } });
      await propose(approved);
      expect((await complete()).error.code).toBe("breaking_change");
      await approve();
      await propose(swapped);
      expect((await complete()).error.code).toBe("breaking_change");
    }
  });

  it("by swapping the proposal while its completion is being compared", async () => {
    const { id: projectId, asAdmin, ticketId, propose, stored } = await claimedChange();
    await propose(compatible());
    class Interrupted extends DiffWorkers {
      async cached(...job) {
        const result = await super.cached(...job);
        await propose(breaking());
        return result;
      }
    }
    const workers = new Interrupted();
    const { id: tokenId } = (await asAdmin("GET", "/api/v1/tokens")).body.items.find(({ role }) => role === "write");
    const caller = { projectId, tokenId, name: "agents", role: "write" };
    const call = { caller, name: "complete_work_session", arguments: { ticketId, ...EVIDENCE } };
    const completion = callTool({ database: service.database, workers }, call).finally(() => workers.close());
    await expect(completion).rejects.toMatchObject({ code: "breaking_change" });
    expect(await stored()).toBe(petsApi());
  });

  it("by using an approval twice, or from a session that has been ended", async () => {
    const { agent, admin, specificationId, ticketId, ids, put, propose, approve, complete } = await claimedChange();
    await propose(breaking());
    await approve();
    await complete();
    await put(admin, path, petsApi());
    await agent.call("reopen_specification", { specificationId });
    for (const other of [ids.reader, ids.bystander, ids.rival]) {
      await agent.call("action_planning_session", {
        specificationId,
        operation: { type: "delete_ticket", ticketId: other },
      });
    }
    await agent.call("complete_planning_session", { specificationId });
    await agent.call("review_specification", {
      specificationId,
      action: "request_changes",
      ticketIds: [ticketId],
      notes: "Undone",
    });
    await agent.call("start_work_session", { ticketId });
    await propose(breaking());
    expect((await complete()).error.code).toBe("breaking_change");
    await admin.call("action_work_session", { ticketId, release: true });
    expect((await propose(compatible())).error.code).toBe("session_superseded");
  });
});
