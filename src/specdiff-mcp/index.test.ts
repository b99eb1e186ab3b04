import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { afterAll, beforeAll, expect, it } from "vitest";
import { createSpecdiffServer, parseDocumentText, resolveInsideCwd, TOOL_NAMES } from "./index.js";

const outside = mkdtempSync(join(tmpdir(), "specdiff-"));
const cwd = join(outside, "project");
const client = new Client({ name: "test", version: "1" });
const compare = async (args) => (await client.callTool({ name: TOOL_NAMES.compare, arguments: args })).content[0].text;

beforeAll(async () => {
  mkdirSync(cwd);
  const files = {
    "../secret.json": '{"enum": ["top secret"]}',
    "text.yaml": "type: string",
    "before.yaml": "$ref: text.yaml",
    "after.json": '{"type": "integer"}',
    "climbs.json": '{"$ref": "../secret.json"}',
    "follows.json": '{"$ref": "link.json"}',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  symlinkSync(join(outside, "secret.json"), join(cwd, "link.json"));
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [resolve("dist/specdiff-mcp/bin.js")], cwd }),
  );
});

afterAll(async () => {
  await client.close();
  rmSync(outside, { recursive: true });
});

it("serves the four tools over stdio, with portable schemas", async () => {
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(Object.values(TOOL_NAMES));
  expect(tools[0].inputSchema.properties).toHaveProperty("beforePath");
  expect(JSON.stringify(tools)).not.toContain("$schema");
  expect(JSON.parse((await client.callTool({ name: TOOL_NAMES.listRules })).content[0].text)).toHaveLength(45);
});

it("compares files, following their references", async () => {
  const result = JSON.parse(
    await compare({ beforePath: "before.yaml", afterPath: join(cwd, "after.json"), limit: "5" }),
  );
  expect(result).toMatchObject({ passed: false, changes: [{ code: "type-changed" }] });
  expect(await compare({ beforePath: "nope.yaml", after: "{}" })).toMatch(/no file "nope.yaml"/);
  expect(await compare({ beforePath: "before.yaml", after: "a: [" })).toMatch(/after document, line \d/);
});

it("lets no path, link or reference leave its folder", async () => {
  for (const afterPath of ["../secret.json", join(outside, "secret.json"), "link.json"]) {
    expect(await compare({ before: "{}", afterPath })).toMatch(/^Path .* is outside the server's working directory/);
  }
  for (const afterPath of ["climbs.json", "follows.json"]) {
    const text = await compare({ beforePath: "text.yaml", afterPath });
    expect([text.includes("unresolved-ref"), text.includes("top secret")]).toEqual([true, false]);
  }
});

it("can be embedded and extended", async () => {
  const server = createSpecdiffServer({ cwd });
  expect(server).toBeInstanceOf(McpServer);
  server.registerTool("mine", {}, () => ({ content: [] }));
  const [near, far] = InMemoryTransport.createLinkedPair();
  const embedded = new Client({ name: "test", version: "1" });
  await Promise.all([server.connect(far), embedded.connect(near)]);
  expect((await embedded.listTools()).tools).toHaveLength(5);
  expect(resolveInsideCwd(cwd, "..dots/../a.json")).toBe(join(cwd, "a.json"));
  expect(parseDocumentText("a: 1", "x.yaml")).toEqual({ a: 1 });
});

it("follows the policy in specyard.yaml as it is at each call", async () => {
  const under = (text) => {
    writeFileSync(join(cwd, "specyard.yaml"), text);
    return compare({ beforePath: "text.yaml", afterPath: "after.json" });
  };
  expect(JSON.parse(await under("policy: {severities: {type-changed: warning}}"))).toMatchObject({
    passed: true,
    changes: [{ line: 1 }],
  });
  expect(await under("policy:\n  typo: 1")).toContain("specyard.yaml, line 2: policy.typo is unknown");
  expect(JSON.parse(await under("")).passed).toBe(false);
});
