import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { describe, expect, it } from "vitest";
import { connect } from "./harness/client.js";
import { draftPlan, readyPlan, statusOf, ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();
const bytes = (value) => Buffer.byteLength(JSON.stringify(value));
const namesOf = async ({ mcp }) => (await mcp.listTools()).tools.map(({ name }) => name);

function* schemasIn(schema) {
  yield schema;
  for (const inner of [schema.items ?? [], Object.values(schema.properties ?? {})].flat()) yield* schemasIn(inner);
}

describe("the transport", () => {
  it("serves the 2.x client pinned to 2026-07-28", async () => {
    const { tokens, id } = await service.newProject();
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
    await client.connect(
      new StreamableHTTPClientTransport(new URL("/mcp", service.url), {
        requestInit: { headers: { authorization: `Bearer ${tokens.write}` } },
      }),
    );
    expect(client.getNegotiatedProtocolVersion()).toBe("2026-07-28");
    expect(client.getInstructions()).toMatch(/start_work_session/);
    expect((await client.listTools()).tools).toHaveLength(25);
    expect(
      JSON.parse((await client.callTool({ name: "get", arguments: { type: "project" } })).content[0].text).id,
    ).toBe(id);
    expect((await client.callTool({ name: "get", arguments: { type: "ticket", id: "#1" } })).isError).toBe(true);
    expect(
      (await client.getPrompt({ name: "plan", arguments: { feature: "Billing" } })).messages[0].content.text,
    ).toMatch(/Billing/);
    await client.close();
  });

  it("takes the token in the path, and lists one half by toolset", async () => {
    const { tokens } = await service.newProject();
    expect(await namesOf(await connect(service.url, undefined, `/mcp/${tokens.write}?toolsets=backlog`))).toHaveLength(
      20,
    );
    expect(await namesOf(await connect(service.url, tokens.write, "/mcp?toolsets=diff"))).toHaveLength(5);
    expect((await service.http(tokens.write, "POST", "/mcp?toolsets=nope", {})).status).toBe(400);
  });

  it("answers as real clients need", async () => {
    const { tokens, agent } = await service.newProject();
    const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
    for (const accept of ["application/json", "*/*"]) {
      const answer = await service.http(tokens.write, "POST", "/mcp", ping, { accept });
      expect([answer.body, answer.headers.get("x-content-type-options")]).toEqual([
        { jsonrpc: "2.0", id: 1, result: {} },
        "nosniff",
      ]);
    }
    const got = await service.http(undefined, "GET", "/mcp");
    expect([got.status, got.headers.get("allow")]).toEqual([405, "POST"]);
    for (const [path, status] of [
      ["/mcp", 401],
      ["/mcp/spy_wrong", 401],
    ]) {
      expect(await service.http(undefined, "POST", path, ping)).toMatchObject({
        status,
        text: expect.stringMatching(/Authorization: Bearer/),
      });
    }
    // The board's page would pass for a broken answer with a client that looks for how to sign in.
    const discover = (name) =>
      service.http(undefined, "GET", `/.well-known/${name}`, undefined, { accept: "text/html" });
    expect(await discover("oauth-protected-resource")).toMatchObject({
      status: 200,
      body: { authorization_servers: [service.url] },
    });
    expect((await discover("openid-federation")).status).toBe(404);
    expect(await service.http(tokens.write, "POST", "/mcp", '{"jsonrpc": ')).toMatchObject({
      status: 400,
      body: { error: { code: -32700 } },
    });
    expect((await agent.refusal("nope")).message).toMatch(/start_work_session/);
    expect((await agent.mcp.listPrompts()).prompts.map(({ name }) => name)).toEqual(["plan", "work"]);
    await expect(agent.mcp.getPrompt({ name: "nope" })).rejects.toMatchObject({ code: -32602 });
  });
});

describe("the tool list", () => {
  it("is small and portable, and the instructions fit", async () => {
    const { admin } = await service.newProject();
    const list = await admin.mcp.listTools();
    expect(list.tools).toHaveLength(25);
    expect(bytes(list)).toBeLessThanOrEqual(27_000);
    expect(admin.mcp.getInstructions().length).toBeLessThanOrEqual(2048);
    for (const { name, description, inputSchema, annotations } of list.tools) {
      expect(description.length, name).toBeGreaterThan(40);
      expect(bytes(inputSchema), name).toBeLessThanOrEqual(4500);
      expect("idempotencyKey" in inputSchema.properties, name).toBe(!annotations.readOnlyHint);
      for (const schema of schemasIn(inputSchema)) {
        expect(["type", "description", "enum", "items", "properties", "required"], name).toEqual(
          expect.arrayContaining(Object.keys(schema)),
        );
        expect([typeof schema.type, "items" in schema], name).toEqual(["string", schema.type === "array"]);
      }
    }
  });

  it("shows a read token only what reads, and refuses it the rest", async () => {
    const { newClient } = await service.newProject();
    const reader = await newClient("read");
    const { tools } = await reader.mcp.listTools();
    expect(tools.every(({ annotations }) => annotations.readOnlyHint)).toBe(true);
    expect(tools.map(({ name }) => name)).not.toContain("start_work_session");
    expect(tools.find(({ name }) => name === "feedback").inputSchema.properties.operation.enum).toEqual([
      "list",
      "get",
    ]);
    expect(await reader.call("feedback", { operation: "list" })).toEqual([]);
    expect((await reader.refusal("feedback", { operation: "submit", category: "bug", summary: "x" })).code).toBe(
      "forbidden",
    );
    expect((await reader.refusal("create_specification", { title: "x" })).code).toBe("forbidden");
  });
});

describe("arguments", () => {
  it("are repaired where a client turned them into strings or filled them in", async () => {
    const { agent } = await service.newProject();
    const { specificationId, epicId } = await draftPlan(agent, [ticket("a")]);
    const operation = {
      type: "create_ticket",
      epicId,
      title: "123",
      description: "[1, 2]",
      estimatedMinutes: "45",
      tags: '["x"]',
      testCommands: "[ -f x ]",
    };
    const fillers = {
      priority: "",
      dependsOn: [],
      contracts: null,
      steps: "[]",
      ticketId: "",
      epics: [],
      describe: null,
    };
    const created = await agent.call("action_planning_session", {
      specificationId,
      operation: JSON.stringify({ ...operation, ...fillers }),
      idempotencyKey: "",
      wait_for_previous: true,
    });
    expect(created).toMatchObject({
      title: "123",
      description: "[1, 2]",
      estimatedMinutes: 45,
      tags: ["x"],
      testCommands: ["[ -f x ]"],
      priority: "medium",
    });
    expect(
      (await agent.call("list", { type: "tickets", limit: "1", status: "pending", epicId: null })).nextOffset,
    ).toBe(1);
    expect((await agent.call("get", { type: "ticket", id: 2 })).id).toBe(created.id);
    expect(
      (await agent.call("specdiff_compare", { before: {}, after: { type: "string" }, beforePath: "" })).passed,
    ).toBe(false);
  });

  it("may as a whole be null or a string", async () => {
    const { agent } = await service.newProject();
    expect(await agent.call("specdiff_list_rules", null)).toHaveLength(45);
    expect(await agent.call("get", '{"type": "project", "fields": ["settings.leaseSeconds"]}')).toHaveProperty(
      "settings",
    );
  });

  it("that are unknown stop a write, and are named by a read", async () => {
    const { agent } = await service.newProject();
    const { ids } = await readyPlan(agent, [ticket("a"), ticket("b")]);
    expect(await agent.refusal("start_work_session", { ticket_id: ids.b })).toMatchObject({
      code: "invalid_arguments",
      valid: expect.arrayContaining(["ticketId"]),
    });
    expect(await statusOf(agent, ids.a)).toBe("ready");
    const nested = await agent.refusal("action_work_session", {
      ticketId: ids.a,
      steps: [{ index: 0, completed: true, done: true }],
    });
    expect(nested.unknown).toEqual(["steps[0].done"]);
    const { content, isError } = await agent.raw("list", { type: "tickets", spec: "x" });
    expect([isError, JSON.parse(content[0].text).total, content[1].text]).toEqual([
      undefined,
      2,
      expect.stringMatching(/no argument spec\b/),
    ]);
  });
});

describe("the result cap", () => {
  const long = (mark) => `${mark} "語🎉\\\n`.repeat(3000);

  async function capped(client, name, args) {
    const result = await client.raw(name, args);
    expect(bytes(result)).toBeLessThanOrEqual(48_000);
    return JSON.parse(result.content[0].text);
  }

  it("ends a page early, and its offsets reach every item", async () => {
    const { agent, tokens } = await service.newProject();
    await draftPlan(
      agent,
      Array.from({ length: 30 }, (_, n) => ticket(`t${n}`, { description: "x".repeat(4000) })),
    );
    const pages = [];
    for (let offset = 0; offset !== undefined; offset = pages.at(-1).nextOffset)
      pages.push(await capped(agent, "list", { type: "tickets", limit: 200, offset }));
    expect(pages.length).toBeGreaterThan(2);
    expect(pages.flatMap(({ items }) => items.map(({ ticketNumber }) => ticketNumber))).toEqual(
      Array.from({ length: 30 }, (_, n) => n + 1),
    );
    expect(
      (await service.http(tokens.write, "POST", "/api/v1/tools/list", { type: "tickets", limit: 200 })).body.items,
    ).toHaveLength(30);
  });

  it("cuts a long text, names it, and gives a way to read the rest, also after a write", async () => {
    const { agent } = await service.newProject();
    const description = long("d");
    const { ids } = await readyPlan(agent, [ticket("a", { description, acceptanceCriteria: [long("a"), long("b")] })]);
    const claim = await capped(agent, "start_work_session", {});
    expect(claim.sessionId).toMatch(/^ws_/);
    const cut = claim.truncated.find(({ field }) => field === "ticket.description");
    expect((await agent.refusal("list", { type: "tickets", readOn: { toString: 1 } })).code).toBe("invalid_arguments");
    expect([cut.total, cut.readOn]).toEqual([
      description.length,
      expect.stringContaining(`get({type: "ticket", id: "${ids.a}"`),
    ]);
    let text = claim.ticket.description;
    for (let next = cut; next; ) {
      const part = await capped(agent, "get", {
        type: "ticket",
        id: ids.a,
        readOn: /readOn: "(.*)"/.exec(next.readOn)[1],
      });
      text += part.value;
      next = part.truncated?.[0];
    }
    expect(text).toBe(description);
    const refusal = await agent.raw("complete_work_session", { ticketId: ids.a, summary: "Done" });
    expect([bytes(refusal) <= 48_000, JSON.parse(refusal.content[1].text).code]).toEqual([true, "gate_failed"]);
    expect(refusal.content[0].text).toMatch(/was not saved/);
  });
});
