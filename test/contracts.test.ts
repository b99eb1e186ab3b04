import { sql } from "drizzle-orm";
import { describe, expect, it } from "vitest";
import { claimedChange, path } from "./harness/contracts.js";
import { breaking, compatible, petsApi } from "./harness/documents.js";
import { EVIDENCE, statusOf } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();

describe("the contract gate", () => {
  it("refuses a removed response field with the payload, and lands the fix", async () => {
    const { agent, ticketId, ids, propose, complete, stored } = await claimedChange(service);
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
    const { agent, admin, ticketId, ids, specificationId, propose, approve, complete, stored } =
      await claimedChange(service);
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

  it("goes on refusing what an admin declined, and says why", async () => {
    const { agent, admin, ticketId, propose, complete } = await claimedChange(service);
    const decline = { operation: "decline", ticketId, reason: "The app reads name" };
    const waiting = async () => (await admin.call("workspace", { operation: "proposals" })).total;
    await propose(breaking());
    expect((await agent.refusal("workspace", decline)).code).toBe("forbidden");
    await admin.call("workspace", decline);
    expect((await admin.call("workspace", { operation: "proposals", ticketId })).items).toMatchObject([
      { ticket: { id: ticketId }, declined: true, digest: expect.any(String) },
    ]);
    expect((await complete()).error).toMatchObject({
      code: "breaking_change",
      message: expect.stringContaining(decline.reason),
    });
    expect([await waiting(), (await admin.refusal("workspace", decline)).code]).toEqual([0, "invalid_state"]);
    await propose(breaking("nickname"));
    expect(await waiting()).toBe(1);
  });

  it("takes the unchanged document as the word that nothing changed", async () => {
    const { agent, propose, complete } = await claimedChange(service);
    await propose(petsApi());
    expect((await complete()).result.contracts).toMatchObject([{ passed: true, summary: { total: 0 } }]);
    expect((await agent.call("workspace", { operation: "history" })).total).toBe(1);
  });

  it("does not hold a remote $ref that was there before against a change", async () => {
    const remote = (title) => petsApi({ title, properties: { owner: { $ref: "https://example.com/owner.json" } } });
    const { propose, complete } = await claimedChange(service, { files: { [path]: remote("Pet") } });
    expect((await propose(remote("A pet"))).result.report.changes.map(({ code }) => code)).toContain("unresolved-ref");
    expect((await complete()).result.ticket.status).toBe("done");
  });

  it("tells the agent how to send a small and a large proposal", async () => {
    const { agent, claim, tokens } = await claimedChange(service);
    const [{ smallFile, largeFile }] = claim.howToPropose;
    const call = JSON.parse(/workspace\((.*)\)$/.exec(smallFile)[1]);
    expect((await agent.call("workspace", { ...call, content: compatible() })).report.passed).toBe(true);
    const answer = await service.http(tokens.write, "PUT", /'(http.*)'$/.exec(largeFile)[1], breaking());
    expect(answer.body).toMatchObject({ path, revision: 1, report: { passed: false } });
  });

  it("keeps the earlier proposal when a later one does not parse, also for the next holder", async () => {
    const { agent, ticketId, propose, complete, stored } = await claimedChange(service);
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
    const { agent, ids, put, propose, complete, stored } = await claimedChange(service);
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

  it("warns the next holder of a proposal that the document has overtaken", async () => {
    const { agent, admin, ticketId, put, propose } = await claimedChange(service);
    const read = () => agent.call("workspace", { operation: "get", path, ticketId });
    await propose(compatible("mine"));
    expect(await read()).not.toHaveProperty("outdated");
    await put(admin, path, compatible("theirs"));
    expect((await read()).outdated).toMatch(/admin changed in revision 2/);
  });

  it("lets a missing file be supplied, but not as cover for another change", async () => {
    const owned = (required) => petsApi({ allOf: [{ $ref: "owner.json" }, { required }] });
    const { agent, tokens, put } = await claimedChange(service, { files: { [path]: owned(["id"]) } });
    const files = [
      { path: "owner.json", content: '{"type": "object"}' },
      { path, content: owned([]) },
    ];
    const both = await service.http(tokens.write, "POST", "/api/v1/workspace/revisions", { files });
    expect(both.body.error.code).toBe("breaking_change");
    expect((await put(agent, "owner.json", files[0].content)).result.revision).toBe(2);
  });

  it.each([
    ["a placeholder", "{}", petsApi()],
    ["AsyncAPI", '{"asyncapi": "3.0.0"}', '{"asyncapi": "3.0.0", "channels": {}}'],
  ])("takes an admin's word for a change to %s, which it cannot compare", async (_, before, after) => {
    const { propose, approve, complete, stored } = await claimedChange(service, { files: { [path]: before } });
    await propose(after);
    expect((await complete()).error).toMatchObject({
      code: "breaking_change",
      changes: [{ code: "unverified-change" }],
    });
    await approve();
    await complete();
    expect(await stored()).toBe(after);
  });

  it("keeps an approval that another version of the engine gave for the same files", async () => {
    const { id, propose, approve, complete } = await claimedChange(service);
    await propose(breaking());
    await approve();
    await service.database.write(id, ({ db }) =>
      db.execute(sql`update approvals set fingerprints = '{older}'`).execute(),
    );
    expect((await complete()).result.ticket.status).toBe("done");
  });

  it("keeps the reports and drops the refusals when it is off", async () => {
    const { agent, ids, put, propose, complete } = await claimedChange(service, { settings: { contractGate: false } });
    expect((await propose(breaking())).result.report).toMatchObject({ passed: false, needsApproval: false });
    expect((await complete()).result.contracts).toMatchObject([{ summary: { breaking: 1 }, landedIn: 2 }]);
    expect((await agent.call("get", { type: "ticket", id: ids.reader })).discoveries).toHaveLength(1);
    expect((await put(agent, path, '{"openapi": "3.1.0", "paths": {}}')).result.revision).toBe(3);
    await agent.call("start_work_session", { ticketId: ids.rival });
    await agent.call("complete_work_session", { ticketId: ids.rival, ...EVIDENCE });
  });
});
