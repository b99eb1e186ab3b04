import { describe, expect, it, onTestFinished, vi } from "vitest";
import { DiffWorkers } from "../src/comparison/diff-workers.js";
import { http, newProject } from "./harness/client.js";
import { eventually } from "./harness/eventually.js";
import { startInProcess, useService } from "./harness/service.js";
import { slowRequest } from "./harness/slow-request.js";
import { freshEnvironment, OPERATOR_TOKEN } from "./harness/storage.js";

const RATE_LIMIT = 100;
/** Asking any faster would meet the rate limit. */
const SLOWLY = { timeout: 30_000, interval: 500 };
const MIB = 1024 * 1024;

const service = useService({ SPECYARD_RATE_LIMIT: String(RATE_LIMIT) });
const getProject = (token) => service.http(token, "POST", "/api/v1/tools/get", { type: "project" });
const several = (count, make) => Promise.all(Array.from({ length: count }, make));

describe("the rate limit", () => {
  it("refuses one project's excess, over all its tokens, and says when to come back", async () => {
    const busy = await service.newProject();
    const quiet = await service.newProject();
    const answers = await several(RATE_LIMIT + 1, () => getProject(busy.tokens.write));
    expect(answers.filter(({ status }) => status === 200).length).toBeGreaterThan(RATE_LIMIT - 10);
    const refused = await getProject(busy.tokens.admin);
    expect(refused).toMatchObject({ status: 429, body: { error: { code: "limit_exceeded" } } });
    expect(refused.body.error.message).toContain(`${RATE_LIMIT} requests a minute`);
    expect((await getProject(quiet.tokens.write)).status).toBe(200);

    const later = Date.now() + Number(refused.headers.get("retry-after")) * 1000;
    const clock = vi.spyOn(Date, "now").mockReturnValue(later);
    onTestFinished(() => clock.mockRestore());
    expect((await getProject(busy.tokens.write)).status).toBe(200);
  });
});

describe("load shedding", () => {
  const upload = ({ tokens }) => slowRequest(service.url, tokens.write, "PUT", "/api/v1/workspace/files/a", 32 * MIB);

  it("bounds what one project has in flight, until those requests end", async () => {
    const project = await service.newProject();
    const uploads = await several(7, () => upload(project));
    expect(await Promise.race(uploads.map(({ answer }) => answer))).toMatchObject({
      status: 429,
      body: { error: { message: expect.stringContaining("192 MiB") } },
    });
    for (const { abandon } of uploads) abandon();
    await eventually(() => getProject(project.tokens.write), SLOWLY).toMatchObject({ status: 200 });
  });

  it("refuses those who fill the server, and serves the others", async () => {
    const [quiet, ...heavy] = await several(5, () => service.newProject());
    const uploads = await Promise.all(heavy.map((project) => several(5, () => upload(project))));
    expect(await Promise.race(uploads.flat().map(({ answer }) => answer))).toMatchObject({
      status: 503,
      headers: { "retry-after": "5" },
      body: { error: { code: "unavailable" } },
    });
    expect((await getProject(quiet.tokens.write)).status).toBe(200);
  });

  it("refuses calls while the heap is nearly full, and still says that it is alive", async () => {
    const { tokens } = await service.newProject();
    const status = async () => (await getProject(tokens.write)).status;
    const usage = vi.spyOn(process, "memoryUsage").mockReturnValue({ ...process.memoryUsage(), heapUsed: 2 ** 40 });
    onTestFinished(() => usage.mockRestore());
    await eventually(status, SLOWLY).toBe(503);
    expect((await service.http(undefined, "GET", "/healthz")).status).toBe(200);
    usage.mockRestore();
    await eventually(status, SLOWLY).toBe(200);
  });
});

describe("the diff workers", () => {
  it("serve another project while one's jobs are stuck, and bound its queue", async () => {
    const workers = new DiffWorkers();
    onTestFinished(() => workers.close());
    const files = [{ path: "a.json", content: "{}" }];
    const stuck = new Promise(() => {});
    const flood = Array.from({ length: 100 }, () => workers.run("flooder", "inspect", () => stuck));
    await expect(Promise.race(flood)).rejects.toMatchObject({
      code: "limit_exceeded",
      details: { retryAfterSeconds: 5 },
    });
    expect(workers.waiting).toBe(64);
    expect(await workers.run("neighbour", "inspect", () => files)).toMatchObject([{ path: "a.json", size: 2 }]);
  });
});

describe("metrics", () => {
  it("count calls by tool and outcome for the operator alone, and name no project or token", async () => {
    const { agent, id, tokens } = await service.newProject();
    await agent.call("get_blocked_tickets");
    await agent.refusal("get_critical_path", { specificationId: "spec_unknown" });
    await service.http(undefined, "POST", `/mcp/${tokens.write}`, { jsonrpc: "2.0", id: 1, method: "ping" });
    const { text } = await service.http(OPERATOR_TOKEN, "GET", "/metrics");
    expect(text.split("\n")).toEqual(
      expect.arrayContaining([
        'specyard_tool_call_seconds_count{tool="get_blocked_tickets",outcome="ok"} 1',
        'specyard_tool_call_seconds_count{tool="get_critical_path",outcome="not_found"} 1',
        'specyard_http_requests_total{route="POST /mcp/:token",status="200"} 1',
        'specyard_waiting{queue="diff"} 0',
        expect.stringMatching(/^process_resident_memory_bytes \d+/),
      ]),
    );
    for (const secret of [id, tokens.write]) expect(text).not.toContain(secret);
    expect((await service.http(tokens.admin, "GET", "/metrics")).status).toBe(403);
  });
});

describe("upkeep", () => {
  it("deletes expired keys and sign-ins, however many, and keeps the rest", async () => {
    const environment = await freshEnvironment();
    let server = await startInProcess(environment);
    onTestFinished(() => server.close());
    const { agent, id, tokens } = await newProject(server.url);
    const create = { title: "Once", idempotencyKey: "a-key-that-is-still-fresh" };
    const created = await agent.call("create_specification", create);
    await server.database.run(`
      insert into idempotency_keys (project_id, key, arguments_hash, result, created_at)
        select '${id}', n, '', '{}', now() - interval '25 hours' from generate_series(1, 2500) n;
      insert into sign_ins (hash, project_id, token_id, expires_at)
        select id, project_id, id, now() + interval '1 day' * (case role when 'admin' then 1 else -1 end)
        from tokens where project_id = '${id}'`);
    await server.close();

    server = await startInProcess(environment);
    const counts =
      "select (select count(*)::int from idempotency_keys) keys, (select count(*)::int from sign_ins) cookies";
    const left = async () => (await server.database.asOwner((db) => db.execute(counts))).rows;
    await eventually(left).toEqual([{ keys: 1, cookies: 1 }]);
    expect((await http(server.url, tokens.write, "POST", "/api/v1/tools/create_specification", create)).body).toEqual(
      created,
    );
  });
});
