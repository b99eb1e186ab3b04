import { describe, expect, it } from "vitest";
import { breaking, compatible, petsApi, splitPetsApi } from "./harness/documents.js";
import { useService } from "./harness/service.js";

const service = useService();

async function project() {
  const made = await service.newProject();
  const workspace = (operation, args = {}) => made.admin.attempt("workspace", { operation, ...args });
  return { ...made, workspace, put: async (path, content) => (await workspace("put", { path, content })).result };
}

describe("a workspace", () => {
  it("numbers its revisions, makes none for no change, and keeps the old ones until they are pruned", async () => {
    const { workspace, put } = await project();
    expect(await put("./api/../pets.json", petsApi())).toMatchObject({ path: "pets.json", revision: 1 });
    expect((await put("pets.json", petsApi())).revision).toBe(1);
    await put("other.yaml", "type: string");
    await put("pets.json", breaking());
    expect((await workspace("delete", { path: "other.yaml" })).result.revision).toBe(4);
    expect((await workspace("delete", { path: "other.yaml" })).error.code).toBe("not_found");
    expect((await workspace("list")).result).toMatchObject({
      revision: 4,
      total: 1,
      items: [{ path: "pets.json", revision: 3, size: breaking().length }],
    });
    expect((await workspace("history", { path: "pets.json" })).result.items.map(({ revision }) => revision)).toEqual([
      3, 1,
    ]);
    expect((await workspace("get", { path: "pets.json", revision: 2 })).result.content).toBe(petsApi());

    expect((await workspace("prune", { keep: 2 })).result).toMatchObject({ pruned: 2, freedBytes: petsApi().length });
    expect((await workspace("get", { path: "pets.json", revision: 2 })).error.message).toMatch(/pruned/);
    expect((await workspace("get", { path: "other.yaml", revision: 3 })).result.content).toBe("type: string");
    expect((await put("pets.json", petsApi())).revision).toBe(5);
  });

  it("names the referenced files that it lacks", async () => {
    const { put, workspace } = await project();
    const files = splitPetsApi();
    expect((await put("schemas/pet.json", files["schemas/pet.json"])).missingReferences).toEqual(["schemas/name.json"]);
    expect(await put("openapi.json", files["openapi.json"])).not.toHaveProperty("missingReferences");
    await put("schemas/name.json", files["schemas/name.json"]);
    const missingAt = async (revision) =>
      (await workspace("list", { revision })).result.items.map((file) => file.missingReferences);
    expect(await missingAt(2)).toEqual([undefined, ["schemas/name.json"]]);
    expect(await missingAt(3)).toEqual([undefined, undefined, undefined]);
  });

  it("returns the very bytes that were sent over HTTP, under any content type", async () => {
    const { tokens, workspace } = await project();
    const bytes = Buffer.from("\uFEFFtype: object\r\nproperties:\r\n  a/b: {title: naïve}\r\n");
    const url = "/api/v1/workspace/files/my%20api/sch%C3%A9ma.yaml";
    for (const type of ["application/json", "application/x-www-form-urlencoded", "text/plain"]) {
      expect((await service.http(tokens.write, "PUT", url, bytes, { "content-type": type })).body).toMatchObject({
        path: "my api/schéma.yaml",
        revision: 1,
      });
    }
    const response = await fetch(service.url + url, { headers: { authorization: `Bearer ${tokens.write}` } });
    expect(Buffer.from(await response.arrayBuffer())).toEqual(bytes);
    const at = (pointer) => workspace("get", { path: "my api/schéma.yaml", pointer });
    expect((await at("/properties/a~1b")).result.content).toEqual({ title: "naïve" });
    expect((await at("/properties/constructor")).error.message).toMatch(/"a\/b"/);
  });

  it("refuses a path that leaves it, however that is spelled", async () => {
    const { agent, asAdmin, workspace } = await project();
    const outside = /^Path .* is outside the server's working directory/;
    for (const path of [
      "/etc/x.json",
      "../x.json",
      "a/../../x.json",
      "..\\x.json",
      "C:/x.json",
      "%2e%2e/x.json",
      "file:///x.json",
    ]) {
      expect((await workspace("put", { path, content: "{}" })).error.message, path).toMatch(outside);
      expect((await agent.refusal("specdiff_compare", { beforePath: path, after: "{}" })).message, path).toMatch(
        outside,
      );
    }
    expect((await asAdmin("PUT", "/api/v1/workspace/files/..%2Fx.json", "{}")).body.error.message).toMatch(outside);
    expect((await asAdmin("GET", "/api/v1/workspace/files/a%00b")).status).toBe(400);
  });

  it("refuses what does not parse, with its line, and stores nothing of that upload", async () => {
    const { asAdmin, workspace } = await project();
    const files = [
      { path: "good.json", content: "{}" },
      { path: "bad.yaml", content: "a: 1\nb: [\nc: : d" },
    ];
    expect(await asAdmin("POST", "/api/v1/workspace/revisions", { files })).toMatchObject({
      status: 422,
      body: { error: { code: "invalid_document", file: "bad.yaml", line: expect.any(Number) } },
    });
    for (const body of ["", "<!doctype html><html></html>", Buffer.from([0x61, 0x3a, 0x20, 0xe9])]) {
      expect((await asAdmin("PUT", "/api/v1/workspace/files/x.yaml", body)).status).toBe(422);
    }
    expect((await workspace("list")).result.total).toBe(0);
  });

  it("refuses an upload that is based on an older revision than the file's", async () => {
    const { put, workspace } = await project();
    await put("pets.json", petsApi());
    await put("pets.json", compatible());
    expect((await workspace("put", { path: "pets.json", content: breaking(), baseRevision: 1 })).error.code).toBe(
      "conflict",
    );
  });
});

describe("the diff tools", () => {
  it("read each side's files as of its revision", async () => {
    const { agent, asAdmin, put } = await project();
    const files = Object.entries(splitPetsApi()).map(([path, content]) => ({ path, content }));
    expect((await asAdmin("POST", "/api/v1/workspace/revisions", { files })).body.revision).toBe(1);
    const compare = () =>
      agent.call("specdiff_compare", { beforePath: "openapi.json", beforeRevision: 1, afterPath: "openapi.json" });
    expect((await compare()).summary.total).toBe(0);
    await put("schemas/name.json", '{"type": "integer"}');
    expect(await compare()).toMatchObject({
      passed: false,
      changes: [{ code: "type-changed", file: "schemas/name.json", operations: ["GET /pets/{id}"] }],
    });
  });

  it("count every change whatever the page, and say that a formatted page was cut", async () => {
    const { agent } = await project();
    const schema = (type) =>
      JSON.stringify({ title: type, properties: { a: { type }, b: { type }, ["__proto__"]: { type } } });
    const compare = (more) =>
      agent.call("specdiff_compare", { before: schema("string"), after: schema("boolean"), ...more });
    const page = await compare({ limit: 2 });
    expect(page).toMatchObject({
      kind: "json-schema",
      summary: { breaking: 3, info: 1, total: 4 },
      passed: false,
      failOn: "breaking",
      nextOffset: 2,
    });
    expect(page.changes.map(({ example }) => example.validIn)).toEqual(["before", "before"]);
    const last = await compare({ offset: 2, minSeverity: "breaking" });
    expect([last.changes.length, last.nextOffset, last.summary.total]).toEqual([1, undefined, 4]);
    expect(await compare({ ignoreRules: ["type-changed"] })).toMatchObject({ passed: true, summary: { total: 1 } });
    expect((await compare({ ignoreRules: ["type-changed"], failOn: "info" })).passed).toBe(false);
    for (const result of [page, JSON.stringify(page)]) {
      expect((await agent.raw("specdiff_format", { result, format: "markdown" })).content[0].text).toMatch(
        /type-changed.*2 of 4/s,
      );
    }
  });

  it("keep the changes of one operation, also where it is not among the ten that are listed", async () => {
    const { agent, put } = await project();
    const content = { "application/json": { schema: { $ref: "#/components/schemas/Id" } } };
    const get = { responses: { 200: { description: "An id", content } } };
    const shared = Object.fromEntries([..."abcdefghijkl"].map((name) => [`/${name}`, { get }]));
    const api = (type, more) =>
      JSON.stringify({ openapi: "3.1.0", paths: { ...shared, ...more }, components: { schemas: { Id: { type } } } });
    await put("api.json", api("string", { "/l/old": { get } }));
    await put("api.json", api("integer"));
    for (const sides of [{}, { beforePath: "api.json", afterPath: "api.json" }]) {
      async function only(onlyOperation) {
        const args = { ...sides, beforeRevision: 1, onlyOperation };
        const { summary, changes } = await agent.call("specdiff_compare", args);
        expect(summary.breaking).toBe(2);
        return changes.map(({ operations }) => operations[0]).sort();
      }
      expect(await only("GET /l")).toEqual(["GET /l"]);
      expect(await only("get /L")).toEqual(["GET /l", "GET /l/old"]);
      expect(await only("POST")).toEqual([]);
    }
  });

  it("name what is wrong with a call or a document", async () => {
    const { agent } = await project();
    const refusal = (args) => agent.refusal("specdiff_compare", { before: "{}", after: "{}", ...args });
    expect((await refusal({ before: undefined })).message).toMatch(/^Provide either beforePath or before\./);
    expect((await refusal({ ignoreRules: ["nope"] })).message).toMatch(/^Unknown rule code in ignoreRules: nope/);
    expect(await refusal({ after: '{\n"a": 1,\n"b" 2}' })).toMatchObject({
      code: "invalid_document",
      side: "after",
      line: 3,
    });
    expect((await refusal({ after: petsApi() })).code).toBe("invalid_document");
    expect((await refusal({ afterPath: "missing.json" })).message).toMatch(/upload it/);
    expect((await agent.refusal("specdiff_explain_rule", { code: "nope" })).message).toBe(
      'No rule named "nope". Call specdiff_list_rules for the catalogue.',
    );
    const rules = await agent.call("specdiff_list_rules");
    expect(rules).toHaveLength(45);
    expect(rules).toContainEqual(await agent.call("specdiff_explain_rule", { code: "endpoint-removed" }));
  });
});
