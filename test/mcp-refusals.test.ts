// What /mcp answers when it cannot serve a call, and batches.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { eventually } from "./harness/eventually.js";
import { useService } from "./harness/service.js";

const MIB = 1024 * 1024;
const RATE_LIMIT = 40;
const service = useService({ SPECYARD_RATE_LIMIT: String(RATE_LIMIT) });

const ping = (id) => ({ jsonrpc: "2.0", id, method: "ping" });
const getProject = (id, more?) => ({
  jsonrpc: "2.0",
  id,
  method: "tools/call",
  params: { name: "get", arguments: { type: "project", ...more } },
});
const detailsOf = ({ result }) => ({ isError: result.isError, ...JSON.parse(result.content[1].text) });

describe("a batch", () => {
  it("is answered in order, also where it cancels its own request or repeats an id", async () => {
    const { asAdmin, id } = await service.newProject();
    const cancel = { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 1 } };
    const batch = [getProject(1), cancel, ping(1), { ...ping("x"), method: "nope" }, { ...getProject(2), params: {} }];
    expect((await asAdmin("POST", "/mcp", batch)).body).toMatchObject([
      { id: 1, result: { content: [{ text: expect.stringContaining(id) }] } },
      { id: 1, result: {} },
      { id: "x", error: { code: -32601 } },
      { id: 2, error: { code: -32602 } },
    ]);
    expect((await asAdmin("POST", "/mcp", [cancel])).status).toBe(202);
    for (const malformed of [[], [ping(1), {}], Array.from({ length: 101 }, (_, n) => ping(n))]) {
      expect(await asAdmin("POST", "/mcp", malformed)).toMatchObject({
        status: 400,
        body: { error: { code: -32600 } },
      });
    }
  });

  it("counts each of its messages against the rate limit", async () => {
    const { asAdmin } = await service.newProject();
    const batch = Array.from({ length: RATE_LIMIT / 2 }, (_, n) => getProject(n));
    expect((await asAdmin("POST", "/mcp", batch)).body.filter(({ result }) => result.isError)).toEqual([]);
    const refused = await asAdmin("POST", "/mcp", batch);
    expect(refused.body.map(detailsOf)).toMatchObject(batch.map(() => ({ isError: true, code: "limit_exceeded" })));
  });
});

describe("a tool call that cannot be served is a failed call, and the connection lives", () => {
  it("when it is throttled, in both generations of the protocol", async () => {
    const { agent, asAdmin, tokens } = await service.newProject();
    const modern = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
    const requestInit = { headers: { authorization: `Bearer ${tokens.write}` } };
    await modern.connect(new StreamableHTTPClientTransport(new URL("/mcp", service.url), { requestInit }));
    await asAdmin(
      "POST",
      "/mcp",
      Array.from({ length: RATE_LIMIT }, (_, n) => ping(n)),
    );

    const throttled = { code: "limit_exceeded", retryAfterSeconds: expect.any(Number) };
    expect(await agent.refusal("get", { type: "project" })).toMatchObject(throttled);
    expect(detailsOf({ result: await modern.callTool(getProject(1).params) })).toMatchObject(throttled);
    expect((await asAdmin("POST", "/mcp", ping(1))).status).toBe(429);
  });

  it("when it is too large, wherever its id stands and whether or not it announces its length", async () => {
    const { agent, asAdmin, tokens } = await service.newProject();
    const large = getProject("first", { id: "x".repeat(16 * MIB) });
    expect(await agent.refusal("get", large.params.arguments)).toMatchObject({
      code: "limit_exceeded",
      limit: 16 * MIB,
    });
    const chunked = await fetch(`${service.url}/mcp/${tokens.write}`, {
      method: "POST",
      duplex: "half",
      body: new Blob([JSON.stringify(large)]).stream(),
    });
    for (const body of [(await asAdmin("POST", "/mcp", large)).body, await chunked.json()]) {
      expect([body.id, detailsOf(body)]).toMatchObject(["first", { isError: true, code: "limit_exceeded" }]);
    }
    expect((await asAdmin("POST", "/mcp", { ...large, id: undefined })).status).toBe(413);
  });

  it("when the server is overloaded, while authentication keeps its statuses", async () => {
    const { agent } = await service.newProject();
    const wrongToken = () => service.http("spy_wrong", "POST", "/mcp", getProject(1));
    const statuses = await Promise.all(Array.from({ length: 31 }, async () => (await wrongToken()).status));
    expect(new Set(statuses)).toEqual(new Set([401, 429]));

    const usage = vi.spyOn(process, "memoryUsage").mockReturnValue({ ...process.memoryUsage(), heapUsed: 2 ** 40 });
    onTestFinished(() => usage.mockRestore());
    await eventually(() => agent.attempt("get", { type: "project" }), { timeout: 30_000, interval: 500 }).toMatchObject(
      {
        error: { code: "unavailable" },
      },
    );
  });
});
