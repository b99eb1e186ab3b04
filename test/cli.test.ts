import { once } from "node:events";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { folderWith, shell } from "./harness/command.js";
import { breaking, petsApi, splitPetsApi } from "./harness/documents.js";
import { draftPlan, readyPlan, ticket } from "./harness/plans.js";
import { CLI, launch } from "./harness/process.js";
import { useService } from "./harness/service.js";
import { OPERATOR_TOKEN } from "./harness/storage.js";

const service = useService();
const as = (token, folder?) => shell({ SPECYARD_URL: service.url, SPECYARD_TOKEN: token }, folder);
const asOperator = (folder?) => shell({ SPECYARD_URL: service.url, SPECYARD_ADMIN_TOKEN: OPERATOR_TOKEN }, folder);
const statusWith = async (token) => (await service.http(token, "GET", "/api/v1/project")).status;

async function otherServer(answer) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return Object.assign(server, { url: `http://127.0.0.1:${server.address().port}` });
}

describe("the operator's commands", () => {
  const serverFolder = () => folderWith({ ".specyard/address": service.url, ".specyard/admin-token": OPERATOR_TOKEN });

  it("need no variable in the server's folder", async () => {
    const local = shell({}, await serverFolder());
    const { project, tokens } = await local.json("project", "create", "Payments");
    expect(await local.text("project", "list")).toMatch(new RegExp(`${project.id} .* Payments`));
    const spare = await local.json("token", "create", "spare", "--role", "admin", "--project", project.id);
    expect([await statusWith(tokens.write), await statusWith(spare.token)]).toEqual([200, 200]);
    expect(await local.text("token", "list", "--project", project.id)).toContain(spare.id);
    await local.text("token", "revoke", spare.id, "--project", project.id);
    expect([await statusWith(tokens.write), await statusWith(spare.token)]).toEqual([200, 401]);
    await local.text("project", "delete", project.id);
    expect(await statusWith(tokens.write)).toBe(401);
  });

  it("never send the folder's token to another server", async () => {
    const seen = [];
    const { url } = await otherServer((request, response) => response.end(String(seen.push(request.headers))));
    expect(await shell({ SPECYARD_URL: url }, await serverFolder()).error("project", "list")).toMatch(/ADMIN_TOKEN/);
    expect(seen).toEqual([]);
  });
});

it("creates, lists and revokes tokens", async () => {
  const { tokens } = await service.newProject();
  expect(await as(tokens.write).error("token", "list")).toMatch(/role admin.*unset it to act as the operator/);
  const admin = as(tokens.admin);
  const [token] = /spy_\w+/.exec(await admin.text("token", "create", "ci", "--role", "read"));
  expect(await statusWith(token)).toBe(200);
  const [, id] = /(tok_\w+) +read .* ci/.exec(await admin.text("token", "list"));
  await admin.text("token", "revoke", id);
  expect(await as(token).error("status")).toMatch(/refused the token in SPECYARD_TOKEN/);
});

it("shows the backlog, with users' text unable to steer the terminal", async () => {
  const { agent, tokens } = await service.newProject();
  await readyPlan(agent, [ticket("a"), ticket("b", { dependsOn: ["a"] }), ticket("c", { title: "Red\x1b[31m\nline" })]);
  await agent.call("start_work_session", { ticketId: "#1", agent: "worker" });
  // As an editor was given it.
  const pasted = shell({ SPECYARD_URL: `${service.url}/mcp`, SPECYARD_TOKEN: tokens.write });
  const text = await pasted.text("status");
  expect(text).toContain("3 tickets: 0 done, 1 active, 1 ready, 1 pending");
  expect(text).toMatch(/#1 Ticket a +worker +lease ends in 60 min/);
  expect(text).toContain("#3 Red\\u001b[31m\\u000aline  medium priority  medium size");
});

describe("call", () => {
  it("takes arguments from standard input, and exits 1 for a check that fails", async () => {
    const { agent, tokens } = await service.newProject();
    const { specificationId } = await draftPlan(agent, [{ title: "Bare" }]);
    const environment = { SPECYARD_URL: service.url, SPECYARD_TOKEN: tokens.write };
    const { child, exited } = launch([CLI, "call", "complete_planning_session", "-"], environment);
    child.stdin.end(JSON.stringify({ specificationId }));
    const { code, stdout } = await exited;
    expect([code, JSON.parse(stdout).passed]).toEqual([1, false]);
  });

  it("names bad JSON, and gives a refusal's code with --json", async () => {
    const agent = as((await service.newProject()).tokens.write);
    expect(await agent.error("call", "get", "{type: ticket}")).toMatch(/not JSON/);
    const { code, stdout } = await agent.run("call", "get", '{"type": "ticket", "id": "#9"}', "--json");
    expect([code, JSON.parse(stdout).error.code]).toEqual([2, "not_found"]);
  });
});

describe("push", () => {
  it("follows references, under the paths that the files have in the repository", async () => {
    const { agent, tokens } = await service.newProject();
    const files = Object.entries(splitPetsApi()).map(([path, content]) => [`api/${path}`, content]);
    const folder = await folderWith({ ...Object.fromEntries(files), ".git/HEAD": "", "api/unused.json": "{}" });
    const paths = ["api/openapi.json", "api/schemas/pet.json", "api/schemas/name.json"];
    const pushed = await as(tokens.write, join(folder, "api")).json("push", "openapi.json");
    expect(pushed).toMatchObject({ revision: 1, changed: paths });
    expect((await agent.call("workspace", { operation: "get", path: paths[0] })).content).toBe(files[2][1]);
  });

  it("takes only the API documents of a folder, and none while one is broken", async () => {
    const { agent, tokens } = await service.newProject();
    const folder = await folderWith({
      "openapi.json": petsApi({ $ref: "gone.json" }),
      "schemas/user.yaml": "type: object\nproperties: [\n",
      "package.json": { name: "app", type: "module" },
      "tsconfig.json": "{ // strict\n}",
      "node_modules/other/openapi.json": petsApi(),
    });
    expect(await as(tokens.write, folder).error("push", ".")).toMatch(/schemas\/user.yaml, line \d/);
    expect((await agent.call("workspace", { operation: "list" })).total).toBe(0);
    await writeFile(join(folder, "schemas/user.yaml"), "type: object\n");
    expect(await as(tokens.write, folder).json("push", ".")).toMatchObject({
      changed: ["openapi.json", "schemas/user.yaml"],
      missing: ["gone.json"],
      skipped: ["package.json", "tsconfig.json"],
    });
  });

  it("exits 1 for a breaking change, whether it is refused or stored as a proposal", async () => {
    const { agent, tokens } = await service.newProject();
    const path = "openapi.json";
    await agent.call("workspace", { operation: "put", path, content: petsApi() });
    await readyPlan(agent, [ticket("change", { contracts: [{ path, role: "changes" }] })]);
    await agent.call("start_work_session", { ticketId: "#1" });
    const { run } = as(tokens.write, await folderWith({ [path]: breaking() }));
    const finding = expect.stringContaining("property-removed");
    expect(await run("push", path)).toMatchObject({ code: 1, stderr: finding });
    expect(await run("push", path, "--ticket", "#1")).toMatchObject({ code: 1, stdout: finding });
    expect((await agent.call("workspace", { operation: "proposals" })).total).toBe(1);
  });
});

describe("export and restore", () => {
  it("pass a project through standard output and input, and refuse a cut-off file", async () => {
    const { agent, tokens } = await service.newProject();
    await readyPlan(agent, [ticket("kept")]);
    const exported = await as(tokens.admin).text("export");
    const environment = { SPECYARD_URL: service.url, SPECYARD_ADMIN_TOKEN: OPERATOR_TOKEN };
    const { child, exited } = launch([CLI, "restore", "-", "--name", "A & B", "--json"], environment);
    child.stdin.end(exported);
    const restored = JSON.parse((await exited).stdout);
    expect(restored.project.name).toBe("A & B");
    const found = await service.http(restored.tokens.write, "POST", "/api/v1/tools/get", { type: "ticket", id: "#1" });
    expect(found.body.title).toBe("Ticket kept");

    const operator = asOperator(await folderWith({ "cut.ndjson": exported.slice(0, -100) }));
    expect(await operator.error("restore", "cut.ndjson")).toMatch(/cut off/);
    expect(await operator.error("restore", "gone.ndjson")).toMatch(/Cannot read gone.ndjson: no such file/);
  });

  it("keep the earlier file when a download breaks off", async () => {
    const { url } = await otherServer((_, response) => {
      response.writeHead(200, { "content-type": "application/x-ndjson", "content-length": 1000 });
      response.write("{", () => response.destroy());
    });
    const folder = await folderWith({ "backup.ndjson": "earlier" });
    const cli = shell({ SPECYARD_URL: url, SPECYARD_TOKEN: "spy_1" }, folder);
    expect(await cli.error("export", "-o", "backup.ndjson")).toMatch(/broke off/);
    expect(await readdir(folder)).toEqual(["backup.ndjson"]);
    expect(await readFile(join(folder, "backup.ndjson"), "utf8")).toBe("earlier");
  });
});

it("says in one line that there is no token, no Specyard, or no server at all", async () => {
  const server = await otherServer((_, response) => response.end("<html>"));
  const cli = shell({ SPECYARD_URL: server.url, SPECYARD_TOKEN: "spy_1" });
  expect(await shell({ SPECYARD_URL: server.url }).error("status")).toMatch(/Set SPECYARD_TOKEN/);
  expect(await cli.error("status")).toMatch(/did not answer as Specyard does/);
  await once(server.close(), "close");
  expect(await cli.error("status")).toMatch(/Cannot reach the server at http.*ECONNREFUSED/);
});

it("makes a token that expires, and names the form of a day that it cannot read", async () => {
  const cli = as((await service.newProject()).tokens.admin);
  expect(await cli.text("token", "create", "intern", "--expires", "2999-03-01")).toContain("until 2999-03-01T00:00");
  expect(await cli.error("token", "create", "intern", "--expires", "30d")).toMatch(/--expires must be a day or a time/);
});
