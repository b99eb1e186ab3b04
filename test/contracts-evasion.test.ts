import { describe, expect, it } from "vitest";
import { DiffWorkers } from "../src/comparison/diff-workers.js";
import { callTool } from "../src/tools/call-tool.js";
import { claimedChange, path } from "./harness/contracts.js";
import { breaking, compatible, petsApi, splitPetsApi } from "./harness/documents.js";
import { EVIDENCE, ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();

describe("a write token cannot get a breaking change in", () => {
  it("by a direct upload or a delete, on any door, as an admin can", async () => {
    const { agent, admin, tokens, put, stored } = await claimedChange(service);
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
    const { agent, put, operate, epicId, stored } = await claimedChange(service, { files });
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
    const { agent, put, propose, complete } = await claimedChange(service);
    const remote = petsApi({ $ref: "https://example.com/pet.json" });
    expect((await put(agent, path, remote)).error).toMatchObject({
      code: "breaking_change",
      changes: [{ code: "unresolved-ref" }],
    });
    await propose(remote);
    expect((await complete()).error.code).toBe("breaking_change");
  });

  it("by planning the contract away", async () => {
    const { agent, admin, ticketId, ids, specificationId, operate, put, propose, complete } =
      await claimedChange(service);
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
    const { agent, admin, ticketId, propose, approve, complete } = await claimedChange(service);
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
      const { propose, approve, complete } = await claimedChange(service, { files: { [path]: original } });
      await propose(approved);
      expect((await complete()).error.code).toBe("breaking_change");
      await approve();
      await propose(swapped);
      expect((await complete()).error.code).toBe("breaking_change");
    }
  });

  it("by swapping the proposal while its completion is being compared", async () => {
    const { id: projectId, asAdmin, ticketId, propose, stored } = await claimedChange(service);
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
    const caller = { projectId, principal: { id: tokenId, kind: "machine", name: "agents" }, role: "write" };
    const call = { caller, name: "complete_work_session", arguments: { ticketId, ...EVIDENCE } };
    const completion = callTool({ database: service.database, workers }, call).finally(() => workers.close());
    await expect(completion).rejects.toMatchObject({ code: "breaking_change" });
    expect(await stored()).toBe(petsApi());
  });

  it("by using an approval twice, or from a session that has been ended", async () => {
    const { agent, admin, specificationId, ticketId, ids, put, propose, approve, complete } =
      await claimedChange(service);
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
