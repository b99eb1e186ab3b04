// The contract gate while the workspace, its guards and the tickets move under a proposal.
import { describe, expect, it } from "vitest";
import { claimedChange, path } from "./harness/contracts.js";
import { breaking, compatible, petsApi, splitPetsApi } from "./harness/documents.js";
import { EVIDENCE, readyPlan, ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();
const json = JSON.stringify;
const PET = "schemas/pet.json";
const nameless = json({ type: "object", required: ["id"], properties: { id: { type: "string" } } });
const waiting = async (admin) => (await admin.call("workspace", { operation: "proposals" })).items;
const answering = (schema) => ({
  get: { responses: { 200: { description: "…", content: { "application/json": { schema } } } } },
});
const withPaths = (document, paths) =>
  json({ ...JSON.parse(document), paths: { ...JSON.parse(document).paths, ...paths } });

describe("a version that is based on an older revision", () => {
  it("is a conflict, also when the claim is newer and when it is sent again", async () => {
    const { agent, ids, put, propose, complete, stored } = await claimedChange(service);
    await propose(compatible("first"));
    await complete();
    const ticketId = ids.rival;
    await agent.call("start_work_session", { ticketId });
    const { result } = await put(agent, path, compatible("second"), { ticketId, baseRevision: 1 });
    expect(result).toMatchObject({ baseRevision: 1, message: expect.stringMatching(/will refuse.*baseRevision: 2/) });
    const finish = () => agent.attempt("complete_work_session", { ticketId, ...EVIDENCE });
    expect((await finish()).error.code).toBe("conflict");
    await put(agent, path, compatible("second", "third"), { ticketId });
    expect((await finish()).error.code).toBe("conflict");
    expect(await stored()).toBe(compatible("first"));
    await put(agent, path, compatible("first", "second"), { ticketId, baseRevision: 2 });
    expect((await finish()).result.ticket.status).toBe("done");
  });

  it("stays one when the next holder sends the same outdated proposal", async () => {
    const { agent, admin, ticketId, put, propose, complete } = await claimedChange(service);
    await propose(compatible("mine"));
    await put(admin, path, compatible("theirs"));
    await agent.call("action_work_session", { ticketId, release: true });
    await agent.call("start_work_session", { ticketId });
    await propose(compatible("mine"));
    expect((await complete()).error.code).toBe("conflict");
  });

  it("must name a revision that exists", async () => {
    const { agent, put } = await claimedChange(service);
    expect((await put(agent, path, compatible(), { baseRevision: 9 })).error.code).toBe("invalid_arguments");
  });
});

describe("an approval", () => {
  async function proposedBreak() {
    const change = await claimedChange(service, { files: splitPetsApi() });
    await change.put(change.agent, PET, nameless, { ticketId: change.ticketId });
    return change;
  }
  const withAnotherReader = withPaths(splitPetsApi()[path], { "/best": answering({ $ref: PET }) });

  it("can be given, and still holds, when another operation comes to return the schema", async () => {
    for (const approveFirst of [false, true]) {
      const { admin, agent, put, approve, complete } = await proposedBreak();
      const [{ digest }] = await waiting(admin);
      if (approveFirst) await approve({ digest });
      await put(agent, path, withAnotherReader);
      if (!approveFirst) expect((await approve({ digest })).error).toBeUndefined();
      expect((await complete()).result.contracts).toMatchObject([{ approval: { by: "admin" }, landedIn: 5 }]);
    }
  });

  it("is asked for again, with a digest that works, when another document becomes guarded", async () => {
    const { admin, agent, ticketId, put, approve, complete } = await proposedBreak();
    await approve();
    await put(agent, "shop.json", petsApi({ $ref: PET }));
    await readyPlan(agent, [ticket("shop", { contracts: [{ path: "shop.json", role: "uses" }] })]);
    expect((await agent.call("get", { type: "ticket", id: ticketId })).contractReports).toMatchObject([
      { path, needsApproval: false },
      { path: "shop.json", needsApproval: true },
    ]);
    expect((await complete()).error.code).toBe("breaking_change");
    const [{ digest }] = await waiting(admin);
    await approve({ digest });
    expect((await complete()).result.ticket.status).toBe("done");
  });

  it("is asked for when the gate is turned on after the proposal", async () => {
    const { admin, propose, configure } = await claimedChange(service, { settings: { contractGate: false } });
    await propose(breaking());
    await configure({ contractGate: true });
    expect(await waiting(admin)).toHaveLength(1);
  });

  it("is withdrawn by decline, for the changes that the admin read, and can be given again", async () => {
    const { admin, ticketId, propose, approve, complete } = await claimedChange(service);
    const decline = (digest) => admin.attempt("workspace", { operation: "decline", ticketId, reason: "No", digest });
    await propose(breaking());
    const [{ digest }] = await waiting(admin);
    await approve({ digest });
    expect((await decline("0000")).error.code).toBe("conflict");
    await decline(digest);
    expect([(await complete()).error.code, await waiting(admin)]).toEqual(["breaking_change", []]);
    await approve({ digest });
    expect((await complete()).result.ticket.status).toBe("done");
  });

  it("stays in the review, with its break, after the ticket is redone", async () => {
    const { agent, ticketId, specificationId, propose, approve, complete } = await claimedChange(service);
    await propose(breaking());
    await approve();
    await complete();
    await agent.call("ticket", { operation: "reopen", ticketId, reason: "Tidy up" });
    await agent.call("start_work_session", { ticketId });
    await propose(breaking());
    expect((await complete()).result.contracts).toMatchObject([{ passed: true }]);
    const { tickets } = await agent.call("review_specification", { specificationId, action: "show" });
    expect(tickets[0].contractChanges).toMatchObject([
      { passed: false, approval: { reason: "Agreed" }, landedIn: 2 },
      { passed: true },
    ]);
  });
});

describe("a break that lands", () => {
  it("by an admin's upload is told to the admin and to its users, and waits to be acknowledged", async () => {
    const { agent, admin, ids, put } = await claimedChange(service);
    expect((await put(admin, path, breaking())).result).toMatchObject({
      message: expect.stringMatching(/breaks the clients of openapi.json.*revision: 1/),
      reports: [{ passed: false, changes: [{ code: "property-removed" }] }],
    });
    const newsOf = async (id) => (await agent.call("get", { type: "ticket", id })).discoveries;
    expect([await newsOf(ids.reader), await newsOf(ids.bystander)]).toMatchObject([
      [{ operations: ["GET /pets/{id}"] }],
      [],
    ]);
    const needs = async () => (await agent.call("get_report", { type: "attention" })).items;
    expect(await needs()).toMatchObject([{ kind: "contract_broken", revision: 2 }]);
    await admin.call("workspace", { operation: "acknowledge", revision: 2 });
    expect(await needs()).toEqual([]);
  });

  it("says what changed to a ticket whose operation is the last of many", async () => {
    const paths = Object.fromEntries([..."abcdefghijklmn"].map((name) => [`/${name}`, answering({ $ref: PET })]));
    const files = splitPetsApi();
    const { agent, admin, ids, put } = await claimedChange(service, {
      files: { ...files, [path]: withPaths(files[path], paths) },
    });
    await put(admin, PET, nameless);
    const { discoveries } = await agent.call("get", { type: "ticket", id: ids.reader });
    expect(discoveries).toMatchObject([{ operations: ["GET /pets/{id}"], summary: expect.stringMatching(/"name"/) }]);
  });
});

describe("a file that is no API", () => {
  const request = json({ type: "object", required: ["id"], properties: { id: { type: "string" } } });
  const post = {
    post: { requestBody: { content: { "application/json": { schema: { $ref: "order.json" } } } }, responses: {} },
  };
  const files = { "order.json": request, [path]: withPaths(petsApi(), { "/orders": post }) };

  it("does not replace a guarded schema, and the schema can be put back where an admin did that", async () => {
    const { agent, admin, put } = await claimedChange(service, { files });
    const compose = "version: '3'\nservices:\n  web: {image: nginx}\n";
    for (const junk of [compose, json({ name: "app", type: "module", description: "…", dependencies: {} }), "[1]"]) {
      expect((await put(agent, "order.json", junk)).error, junk).toMatchObject({
        code: "breaking_change",
        message: expect.stringMatching(/order.json was part of this API/),
      });
    }
    await put(admin, "order.json", compose);
    expect((await put(agent, "order.json", json({ required: ["id", "more"] }))).error.code).toBe("breaking_change");
    expect((await put(agent, "order.json", request)).result.changed).toEqual(["order.json"]);
  });

  it("is named as unused, beside the documents and their parts", async () => {
    const { asAdmin, agent } = await service.newProject();
    const sent = Object.entries({ ...splitPetsApi(), "compose.yaml": "services: {}", "event.json": request });
    const { body } = await asAdmin("POST", "/api/v1/workspace/revisions", {
      files: sent.map(([path, content]) => ({ path, content })),
    });
    expect(body.files).toMatchObject([
      { path: "schemas/name.json", role: "part", documents: [path] },
      { path: PET, role: "part", documents: [path] },
      { path, role: "document" },
      { path: "compose.yaml", role: "unused" },
      { path: "event.json", role: "document" },
    ]);
    const { items } = await agent.call("workspace", { operation: "list" });
    expect(items.map(({ role }) => role)).toEqual(["unused", "document", "document", "part", "part"]);
  });

  it("that is missing is judged, when it comes, against the last revision that resolved", async () => {
    const { agent, put, propose, approve, complete } = await claimedChange(service, { files });
    await propose(files[path].replace("order.json", "moved.json"));
    await approve();
    await complete();
    const stricter = json({ ...JSON.parse(request), required: ["id", "card"] });
    await put(agent, path, withPaths(files[path].replace("order.json", "moved.json"), { "/new": answering({}) }));
    expect((await put(agent, "moved.json", stricter)).error).toMatchObject({
      code: "breaking_change",
      changes: [{ message: expect.stringMatching(/card/) }],
    });
    expect((await put(agent, "moved.json", request)).result.changed).toEqual(["moved.json"]);
  });
});

describe("a comparison", () => {
  it("of a part goes through its documents, and one of revisions through all that they touch", async () => {
    const { agent, admin, ticketId, put } = await claimedChange(service, { files: splitPetsApi() });
    await put(agent, "shop.json", petsApi({ $ref: PET }));
    await put(agent, PET, nameless, { ticketId });
    const compare = (args) => agent.call("specdiff_compare", args);
    const removal = (document) => ({ document, code: "property-removed", severity: "breaking", file: PET });
    expect(await compare({ beforePath: PET, afterPath: PET, afterTicketId: ticketId })).toMatchObject({
      passed: false,
      partOf: [path, "shop.json"],
      message: expect.stringMatching(/leave out both paths/),
    });
    expect(await compare({ beforePath: PET, after: nameless })).toMatchObject({
      partOf: [path, "shop.json"],
      message: expect.stringMatching(/judged alone, as a request/),
    });
    const expected = { passed: false, summary: { breaking: 2 }, changes: [removal(path), removal("shop.json")] };
    expect(await compare({ afterTicketId: ticketId, minSeverity: "breaking" })).toMatchObject(expected);
    await put(admin, PET, nameless);
    await put(admin, "notes.yaml", "todo: more");
    expect(await compare({ afterRevision: 5, minSeverity: "breaking" })).toMatchObject(expected);
    expect(await compare({ beforeRevision: 4, minSeverity: "breaking" })).toMatchObject({
      ...expected,
      unused: ["notes.yaml"],
    });
    expect((await compare({ afterRevision: 1 })).passed).toBe(true);
  });
});

describe("revert", () => {
  it("makes a new revision under the gate's rules, which history tells from an upload and a deletion", async () => {
    const { agent, admin, put, stored } = await claimedChange(service);
    const revert = (client, args) => client.attempt("workspace", { operation: "revert", ...args });
    await put(agent, "extra.json", "{}");
    await put(agent, path, withPaths(petsApi(), { "/new": answering({}) }));
    expect((await revert(agent, { revision: 1 })).error.code).toBe("breaking_change");
    expect((await revert(agent, { revision: 1, path: "extra.json" })).result).toMatchObject({ revision: 4 });
    expect((await revert(admin, { revision: 2 })).result).toMatchObject({ revision: 5, changed: ["extra.json", path] });
    expect([await stored(), (await revert(agent, { revision: 2 })).result.changed]).toEqual([petsApi(), []]);
    expect((await revert(agent, { revision: 9 })).error.code).toBe("not_found");
    expect((await agent.call("workspace", { operation: "history", limit: 3 })).items).toMatchObject([
      { revertedTo: 2, deleted: [] },
      { revertedTo: 1, deleted: ["extra.json"] },
      { paths: [path], deleted: [] },
    ]);
  });
});

describe("a ticket that is set aside for an approval", () => {
  it.each(["approve", "decline"])("needs a person once, and is ready again after %s", async (operation) => {
    const { agent, admin, ticketId, propose, complete } = await claimedChange(service);
    const needs = async () => (await admin.call("get_report", { type: "attention" })).items.map(({ kind }) => kind);
    await propose(breaking());
    expect((await complete()).error.message).toContain("awaitApproval: true");
    const { ticket: aside } = await agent.call("action_work_session", { ticketId, awaitApproval: true });
    expect(aside).toMatchObject({ status: "pending", awaitsApproval: true });
    expect(await needs()).toEqual(["approval"]);

    await admin.call("workspace", { operation, ticketId, reason: "Decided" });
    expect(await needs()).toEqual([]);
    await agent.call("start_work_session", { ticketId });
    // Nothing waits any more, so this only gives it back.
    expect((await agent.call("action_work_session", { ticketId, awaitApproval: true })).ticket.status).toBe("ready");
  });

  it("leaves a question open, whatever is decided", async () => {
    const { agent, admin, ticketId, propose } = await claimedChange(service);
    await propose(breaking());
    await agent.call("action_work_session", { ticketId, blockReason: "Which clients are there?" });
    await admin.call("workspace", { operation: "approve", ticketId, reason: "Decided" });
    expect((await agent.call("get", { type: "ticket", id: ticketId })).status).toBe("pending");
  });
});
