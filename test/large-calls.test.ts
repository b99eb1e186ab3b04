// Large bodies and results, on a server whose heap is too small to hold them as values.
import { randomBytes } from "node:crypto";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { sha256 } from "../src/base/ids.js";
import { connect, http, newProject } from "./harness/client.js";
import { spawnServer } from "./harness/process.js";
import { freshEnvironment, OPERATOR_TOKEN } from "./harness/storage.js";

const MIB = 1024 * 1024;
let server;
beforeAll(async () => {
  server = await spawnServer({ ...(await freshEnvironment()), NODE_OPTIONS: "--max-old-space-size=112" });
});
afterAll(() => server.stop());

const emptyObjects = (bytes) => `[${"{},".repeat(bytes / 3)}{}]`;
const toolCall = (name, args) =>
  `{"method":"tools/call","params":{"name":"${name}","arguments":${args}},"jsonrpc":"2.0","id":7}`;

describe("a body of very many values", () => {
  it("is refused as an upload", async () => {
    const { asAdmin } = await newProject(server.url);
    const { body } = await asAdmin("POST", "/api/v1/workspace/revisions", `{"files":${emptyObjects(63 * MIB)}}`);
    expect(body.error).toMatchObject({ code: "limit_exceeded", message: expect.stringContaining("10000 files") });
  });

  it("is refused outside a tool's arguments, and by routes that take little", async () => {
    const { asAdmin } = await newProject(server.url);
    const keys = Array.from({ length: 200_000 }, (_, n) => `"k${n}":0`);
    const deep = "[".repeat(100_000) + "]".repeat(100_000);
    for (const [path, body] of [
      ["/mcp", `{"jsonrpc":"2.0","id":1,"method":"ping","params":{${keys}}}`],
      ["/mcp", `{"jsonrpc":"2.0","id":1,"method":"ping","params":{"deep":${deep}}}`],
      ["/api/v1/tokens", emptyObjects(MIB / 2)],
      ["/oauth/register", emptyObjects(2 * MIB)],
    ]) {
      expect(await asAdmin("POST", path, body), path).toMatchObject({ status: 413 });
    }
  });

  it("is ignored as a read's unknown argument, as it is and inside a string", async () => {
    const { asAdmin, id } = await newProject(server.url);
    const args = `{"type":"project","unknown":${emptyObjects(6 * MIB)}}`;
    const overMcp = await asAdmin("POST", "/mcp", toolCall("get", JSON.stringify(args)));
    expect([overMcp.body.id, JSON.parse(overMcp.body.result.content[0].text).id]).toEqual([7, id]);
    expect((await asAdmin("POST", "/api/v1/tools/get", args)).body.id).toBe(id);
  });

  it("is checked as a small one is, and formatted or stored where it is legal", async () => {
    const { agent, newClient } = await newProject(server.url);
    const content = { enum: Array.from({ length: 100_000 }, (_, n) => n) };
    const put = { operation: "put", path: "a.json", content, idempotencyKey: "the-same-key-both-times" };
    expect((await (await newClient("read")).refusal("workspace", put)).code).toBe("forbidden");
    expect((await agent.refusal("workspace", { ...put, paht: "b" })).unknown).toEqual(["paht"]);
    expect((await agent.refusal("nope", put)).code).toBe("not_found");
    expect(await agent.call("workspace", put)).toEqual(await agent.call("workspace", put));
    expect((await agent.refusal("workspace", { ...put, path: "b.json" })).code).toBe("conflict");
    expect((await agent.call("workspace", { operation: "get", path: "a.json", pointer: "/enum/99999" })).content).toBe(
      99_999,
    );

    const result = await agent.call("specdiff_compare", { before: { type: "string" }, after: { type: "integer" } });
    const format = async (more) => (await agent.raw("specdiff_format", { result: { ...result, ...more } })).content;
    expect(await format({ content })).toEqual(await format({}));
  });
});

describe("a small call with a huge result", () => {
  it("is refused where each change repeats a long name", async () => {
    const { agent } = await newProject(server.url);
    const schema = (type) => {
      const properties = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [n, { type }]));
      return { properties: { ["k".repeat(100_000)]: { properties } } };
    };
    const compare = (limit) =>
      agent.attempt("specdiff_compare", { before: schema("string"), after: schema("integer"), limit });
    expect((await compare(200)).error).toMatchObject({ code: "limit_exceeded", limit: 16 * MIB });
    expect((await compare(1)).result.summary.breaking).toBe(200);
  });

  it("is refused where a file refers to more files than any workspace holds", async () => {
    const { asAdmin } = await newProject(server.url);
    const anyOf = Array.from({ length: 200_001 }, (_, n) => ({ $ref: `${n}.json` }));
    expect((await asAdmin("PUT", "/api/v1/workspace/files/a.json", { anyOf })).body.error.limit).toBe(200_000);
  });
});

describe("a large document", () => {
  const description = `${randomBytes(3 * MIB).toString("base64")}${'語"🎉\n'.repeat(MIB / 4)}`;
  const text = JSON.stringify({ description, enum: Array.from({ length: 200_000 }, (_, n) => n) }).padEnd(16 * MIB);
  let project;
  beforeAll(async () => {
    project = await newProject(server.url);
    await project.asAdmin("POST", "/api/v1/workspace/revisions", { files: [{ path: "a.json", content: text }] });
  });
  const get = async (more) =>
    (await project.asAdmin("POST", "/api/v1/tools/workspace", { operation: "get", path: "a.json", ...more })).body;

  it("is downloaded whole by many at once, of whom some leave", async () => {
    const download = () =>
      fetch(`${server.url}/api/v1/workspace/files/a.json`, {
        headers: { authorization: `Bearer ${project.tokens.write}` },
      });
    await Promise.all(Array.from({ length: 8 }, async () => (await download()).body.cancel()));
    const files = Array.from({ length: 5 }, async () => sha256(Buffer.from(await (await download()).arrayBuffer())));
    const texts = Array.from({ length: 5 }, async () => sha256((await get()).content));
    expect(new Set(await Promise.all([...files, ...texts]))).toEqual(new Set([sha256(text)]));
  });

  it("gives a large part whole over REST, and cut over MCP with a way to read on", async () => {
    expect((await get({ pointer: "/description" })).content === description).toBe(true);
    const read = (more) => project.agent.call("workspace", { operation: "get", path: "a.json", ...more });
    const start = await read();
    const part = await read({ pointer: "/enum", readOn: "/content@199998" });
    expect([text.startsWith(start.content), start.truncated[0].total]).toEqual([true, text.length]);
    expect(part.value).toEqual([199_998, 199_999]);
  });

  it("is exported and restored", async () => {
    const exported = await project.asAdmin("GET", "/api/v1/export");
    const { tokens } = (await http(server.url, OPERATOR_TOKEN, "POST", "/api/v1/restore", exported.text)).body;
    expect(sha256((await http(server.url, tokens.write, "GET", "/api/v1/workspace/files/a.json")).text)).toBe(
      sha256(text),
    );
    expect((await (await connect(server.url, tokens.write)).call("workspace", { operation: "list" })).total).toBe(1);
  });
});
