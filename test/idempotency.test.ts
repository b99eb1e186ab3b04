import { randomUUID } from "node:crypto";
import { sql } from "drizzle-orm";
import { describe, expect, it } from "vitest";
import { idempotencyKeys } from "../src/db/schema/index.js";
import { readyPlan, ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();

describe("an idempotency key", () => {
  it("returns the first result, for the same token, tool and arguments", async () => {
    const { agent, admin } = await service.newProject();
    const call = { title: "Once", idempotencyKey: randomUUID() };
    const [first, second] = await Promise.all([
      agent.call("create_specification", call),
      agent.call("create_specification", call),
    ]);
    expect(second).toEqual(first);
    expect((await agent.refusal("create_specification", { ...call, title: "Other" })).code).toBe("conflict");
    expect((await admin.call("create_specification", call)).id).not.toBe(first.id);
    expect((await agent.call("list", { type: "specifications" })).total).toBe(2);
    expect((await agent.refusal("create_specification", { ...call, idempotencyKey: "short" })).code).toBe(
      "invalid_arguments",
    );
  });

  it("is forgotten after 24 hours", async () => {
    const { id, agent } = await service.newProject();
    const call = { title: "Once", idempotencyKey: randomUUID() };
    const first = await agent.call("create_specification", call);
    async function repeatAfter(hours) {
      const age = sql`update idempotency_keys set created_at = now() - make_interval(hours => ${hours})`;
      await service.database.write(id, ({ db }) => db.execute(age).execute());
      return (await agent.call("create_specification", call)).id === first.id;
    }
    expect([await repeatAfter(23), await repeatAfter(25)]).toEqual([true, false]);
  });

  it("is not used up by a call that changed nothing", async () => {
    const { agent } = await service.newProject();
    const call = { idempotencyKey: randomUUID() };
    expect((await agent.call("start_work_session", call)).ticket).toBeNull();
    await readyPlan(agent, [ticket("a"), ticket("b")]);
    const claim = await agent.call("start_work_session", call);
    expect([claim.ticket.key, await agent.call("start_work_session", call)]).toEqual(["a", claim]);
  });

  it("is stored with its change or not at all", async () => {
    const { id, agent } = await service.newProject();
    await service.database.run(`alter table idempotency_keys add check (project_id <> '${id}')`);
    const call = { title: "Once", idempotencyKey: randomUUID() };
    expect((await agent.refusal("create_specification", call)).code).toBe("internal");
    expect((await agent.call("list", { type: "specifications" })).total).toBe(0);
  });
});

describe("an idempotency key on a route", () => {
  it.each([
    ["tokens", { name: "ci", role: "ci" }, "token"],
    ["webhooks", { url: "https://example.com/hook", events: ["ticket.completed"] }, "secret"],
    ["forges", { provider: "gitea" }, "secret"],
  ])("makes one of the %s, and remembers its secret unreadably", async (route, body, secret) => {
    const { id, tokens } = await service.newProject();
    const path = `/api/v1/${route}`;
    const key = randomUUID();
    const count = async () => (await service.http(tokens.admin, "GET", path)).body.total;
    const create = () => service.http(tokens.admin, "POST", `${path}?idempotencyKey=${key}`, body);
    const before = await count();
    const [first, second] = await Promise.all([create(), create()]);
    expect([first.status, second.body, await count()]).toEqual([201, first.body, before + 1]);

    const stored = await service.database.read(id, ({ db }) => db.select().from(idempotencyKeys).execute());
    expect(stored).toHaveLength(1);
    expect(JSON.stringify(stored) + Buffer.from(stored[0].result, "base64")).not.toContain(first.body[secret]);

    const remove = () => service.http(tokens.admin, "DELETE", `${path}/${first.body.id}?idempotencyKey=${key}`);
    expect([(await remove()).status, (await remove()).status, await count()]).toEqual([200, 200, before]);
  });

  it("is refused with other arguments", async () => {
    const { tokens } = await service.newProject();
    const path = `/api/v1/tokens?idempotencyKey=${randomUUID()}`;
    await service.http(tokens.admin, "POST", path, { name: "one", role: "read" });
    const { body } = await service.http(tokens.admin, "POST", path, { name: "one", role: "admin" });
    expect(body.error.code).toBe("conflict");
  });
});
