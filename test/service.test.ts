import { statSync } from "node:fs";
import { request } from "node:http";
import { createConnection } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { connect, http, newProject } from "./harness/client.js";
import { readyPlan, ticket } from "./harness/plans.js";
import { spawnServer, specyard } from "./harness/process.js";
import { useService } from "./harness/service.js";
import { freshEnvironment, OPERATOR_TOKEN, onPostgres } from "./harness/storage.js";

const service = useService({ SPECYARD_PUBLIC_URL: "https://specyard.example.com/" });

/** `fetch` will not send another Host. */
const statusWith = (headers) =>
  new Promise((resolve, reject) => {
    request(`${service.url}/healthz`, { headers }, (response) => resolve(response.resume().statusCode))
      .on("error", reject)
      .end();
  });

describe("tokens", () => {
  it("are shown once, limited by role, and stop when revoked", async () => {
    const { asAdmin, tokens } = await service.newProject();
    const made = await asAdmin("POST", "/api/v1/tokens", { name: "ci", role: "read" });
    expect(made).toMatchObject({ status: 201, body: { token: expect.stringMatching(/^spy_/) } });
    expect((await asAdmin("GET", "/api/v1/tokens")).text).not.toMatch(/spy_|hash/);
    const asReader = (...rest) => service.http(made.body.token, ...rest);
    expect((await asReader("GET", "/api/v1/project")).status).toBe(200);
    expect((await asReader("PUT", "/api/v1/workspace/files/a.json", "{}")).status).toBe(403);
    expect((await service.http(tokens.write, "POST", "/api/v1/tokens", { name: "up", role: "admin" })).status).toBe(
      403,
    );
    expect(
      (await service.http(tokens.write, "PATCH", "/api/v1/project", { settings: { contractGate: false } })).status,
    ).toBe(403);
    await asAdmin("DELETE", `/api/v1/tokens/${made.body.id}`);
    expect(await asReader("GET", "/api/v1/project")).toMatchObject({
      status: 401,
      body: { error: { code: "unauthorized" } },
    });
  });

  it("of the operator manage projects and call no tools", async () => {
    const { id, agent, tokens } = await service.newProject();
    await readyPlan(agent, [ticket("a"), ticket("b", { dependsOn: ["a"] })]);
    const asOperator = (...rest) => service.http(OPERATOR_TOKEN, ...rest);
    expect((await asOperator("POST", "/api/v1/tools/get", { type: "project" })).status).toBe(403);
    expect((await service.http(tokens.admin, "GET", "/api/v1/projects")).status).toBe(403);
    expect((await service.http(undefined, "GET", "/metrics")).status).toBe(401);
    const { body } = await asOperator("POST", `/api/v1/projects/${id}/tokens`, { name: "spare", role: "admin" });
    expect((await service.http(body.token, "GET", "/api/v1/project")).body.id).toBe(id);
    expect((await asOperator("DELETE", `/api/v1/projects/${id}`)).status).toBe(200);
    expect((await asOperator("GET", "/api/v1/projects")).text).not.toContain(id);
    expect((await service.http(body.token, "GET", "/api/v1/project")).status).toBe(401);
    expect((await asOperator("POST", `/api/v1/projects/${id}/tokens`, { name: "late", role: "read" })).status).toBe(
      404,
    );
  });

  it("buy a cookie that writes only from our origin, and ends with the token", async () => {
    const { asAdmin } = await service.newProject();
    const { id, token } = (await asAdmin("POST", "/api/v1/tokens", { name: "lead", role: "admin" })).body;
    const setCookie = (await service.http(token, "POST", "/api/v1/session")).headers.get("set-cookie");
    expect(setCookie).toMatch(/HttpOnly; SameSite=Strict/);
    expect(setCookie).not.toContain(token);
    const cookie = setCookie.split(";")[0];
    const create = async (headers) =>
      (
        await service.http(
          undefined,
          "POST",
          "/api/v1/tools/create_specification",
          { title: "x" },
          { cookie, ...headers },
        )
      ).status;
    expect([
      await create({ origin: service.url }),
      await create({ origin: "http://127.0.0.1:1" }),
      await create({}),
    ]).toEqual([200, 403, 403]);
    await asAdmin("DELETE", `/api/v1/tokens/${id}`);
    expect(await create({ origin: service.url })).toBe(401);
  });
});

describe("routes", () => {
  it("merge settings, and refuse unknown ones", async () => {
    const { asAdmin, configure } = await service.newProject({ leaseSeconds: 60 });
    expect((await configure({ reviewGate: false })).body.settings).toMatchObject({
      leaseSeconds: 60,
      reviewGate: false,
      planningGate: true,
    });
    for (const settings of [{ leaseSeconds: 0 }, { gate: true }]) expect((await configure(settings)).status).toBe(400);
    expect((await asAdmin("PATCH", "/api/v1/project", { name: "New\0" })).body).toMatchObject({
      name: "New\uFFFD",
      settings: { leaseSeconds: 60 },
    });
  });

  it("give errors a code and a fitting status", async () => {
    const { asAdmin } = await service.newProject();
    for (const [path, body, status, code] of [
      ["/api/v1/tools/get", "{not json", 400, "invalid_arguments"],
      ["/api/v1/tools/get", [], 400, "invalid_arguments"],
      ["/api/v1/tools/get", { type: "ticket", id: "tkt_nope" }, 404, "not_found"],
      ["/api/v1/tools/nope", {}, 404, "not_found"],
      ["/api/v1/tools/%E0%A4%A", {}, 400, "invalid_arguments"],
      ["/nope", {}, 404, "not_found"],
    ]) {
      expect(await asAdmin("POST", path, body), path).toMatchObject({
        status,
        body: { error: { code, message: expect.any(String) } },
      });
    }
    expect((await asAdmin("POST", "/api/v1/tools/specdiff_list_rules")).body).toHaveLength(45);
  });

  it("serve the event log from a cursor", async () => {
    const { agent, asAdmin } = await service.newProject();
    await readyPlan(agent, [ticket("a")]);
    const first = (await asAdmin("GET", "/api/v1/events?limit=3")).body;
    const rest = (await asAdmin("GET", `/api/v1/events?after=${first.cursor}`)).body;
    expect([...first.items, ...rest.items].map(({ type }) => type)).toEqual([
      "specification.created",
      "specification.planning",
      "plan.imported",
      "specification.ready",
    ]);
    expect([first.latest, rest.cursor]).toEqual([4, 4]);
  });

  it("refuse a foreign Host or Origin, and take the public ones", async () => {
    expect(await statusWith({ host: "evil.example" })).toBe(403);
    expect(await statusWith({ host: "localhost.evil.example" })).toBe(403);
    for (const origin of ["http://evil.example", "null", "http://specyard.example.com"])
      expect(await statusWith({ origin })).toBe(403);
    expect(await statusWith({ host: "specyard.example.com", origin: "https://specyard.example.com" })).toBe(200);
    expect((await service.http(undefined, "GET", "/readyz")).status).toBe(200);
  });
});

describe("starting", () => {
  it("prints how to begin, once, and logs no token", async () => {
    const environment = {
      ...(await freshEnvironment()),
      LOG_LEVEL: "trace",
      ...(!onPostgres() && { SPECYARD_ADMIN_TOKEN: "" }),
    };
    const server = await spawnServer(environment);
    try {
      let token;
      if (onPostgres()) {
        expect(server.output.stdout).toMatch(/specyard project create/);
        token = (await newProject(server.url)).tokens.write;
      } else {
        const { url, headers } = JSON.parse(/^\{.*^\}/ms.exec(server.output.stdout)[0]).mcpServers.specyard;
        token = headers.Authorization.replace("Bearer ", "");
        expect((await (await connect(url, token)).call("get", { type: "project" })).name).toBe("default");
        expect(statSync(join(environment.SPECYARD_DATA_DIR, "admin-token")).mode & 0o777).toBe(0o600);
      }
      await (await connect(server.url, undefined, `/mcp/${token}`)).call("list", { type: "tickets" });
      for (const path of [`/mcp/${token}/x`, `/mcp/${token}%`, `/mcp/${token}`])
        await http(server.url, token, "POST", path, "{");
      const socket = createConnection(new URL(server.url).port, "127.0.0.1");
      await text(socket.end(`POST /mcp/${token} HTTP/1.1\r\nno colon\r\n\r\n`));
    } finally {
      await server.stop("SIGTERM");
    }
    expect(server.output.stderr).toMatch(/POST \/mcp\/:token/);
    expect(server.output.stderr).toMatch(/HPE_INVALID_HEADER_TOKEN/);
    expect(server.output.stderr).not.toMatch(new RegExp(`spy_|${[...Buffer.from("spy_")]}`));
    const again = await spawnServer(environment);
    expect((await again.stop()).stdout).not.toMatch(/spy_|project create/);
  });

  it("stops with one line that names a bad value or a taken port", async () => {
    const environment = await freshEnvironment();
    for (const [variables, named] of [
      [{ PORT: "eighty" }, /PORT must be/],
      [{ SPECYARD_ADMIN_TOKEN: "short" }, /SPECYARD_ADMIN_TOKEN must/],
      [{ DATABASE_URL: "postgres://x", SPECYARD_ADMIN_TOKEN: "" }, /SPECYARD_ADMIN_TOKEN is required/],
      [{ PORT: new URL(service.url).port }, /already in use/],
    ]) {
      const { code, stderr } = await specyard(["serve"], { ...environment, ...variables });
      expect([code, stderr.trim().split("\n")]).toEqual([2, [expect.stringMatching(named)]]);
    }
  });
});
