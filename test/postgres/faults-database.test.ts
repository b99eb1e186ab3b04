import { describe, expect, it, onTestFinished } from "vitest";
import { http, newProject } from "../harness/client.js";
import { databaseProxy } from "../harness/database-proxy.js";
import { eventually } from "../harness/eventually.js";
import { query } from "../harness/query.js";
import { startInProcess } from "../harness/service.js";
import { session } from "../harness/session.js";
import { freshEnvironment } from "../harness/storage.js";
import { startWriters } from "../harness/writers.js";

async function behindProxy() {
  const environment = await freshEnvironment();
  const proxy = await databaseProxy(environment.DATABASE_URL);
  const server = await startInProcess({ ...environment, DATABASE_URL: proxy.url });
  onTestFinished(() => server.close());
  const project = await newProject(server.url);
  return {
    proxy,
    server,
    project,
    databaseUrl: environment.DATABASE_URL,
    statusOf: async (path) => (await http(server.url, undefined, "GET", path)).status,
    startWriters: () => startWriters(project, () => [server.url]),
  };
}

const OURS = "from pg_stat_activity where datname = current_database() and application_name = 'specyard'";

describe("a database that fails", () => {
  it.each(["down", "silent"])("while it is %s, is reported, and then used again", async (mode) => {
    const { proxy, server, project, statusOf, startWriters } = await behindProxy();
    const writers = await startWriters();
    proxy.set(mode);
    // If these each waited their turn to time out, they would outlast the test.
    const create = () =>
      http(server.url, project.tokens.write, "POST", "/api/v1/tools/create_specification", { title: "A" });
    const [ready, ...answers] = await Promise.all([statusOf("/readyz"), ...Array.from({ length: 150 }, create)]);
    expect([ready, await statusOf("/healthz")]).toEqual([503, 200]);
    for (const { status, headers, body } of answers) {
      expect([status, headers.get("retry-after"), body.error.code]).toEqual([503, "2", "unavailable"]);
    }
    expect(answers[0].body.error.message).toMatch(/database is not answering.*same idempotencyKey/);

    proxy.set("up");
    await eventually(() => statusOf("/readyz")).toBe(200);
    await writers.finish();
  });

  it("by cutting or ending its connections, again and again, loses nothing", async () => {
    const { proxy, databaseUrl, startWriters } = await behindProxy();
    const writers = await startWriters();
    for (let round = 0; round < 3; round++) {
      proxy.cut();
      await writers.progress();
      // What each connection gets when Postgres is restarted.
      await query(databaseUrl, `select pg_terminate_backend(pid) ${OURS}`);
      await writers.progress();
    }
    await writers.finish();
  });

  it("on the open connections only, is reached over new ones", async () => {
    const { proxy, startWriters } = await behindProxy();
    const writers = await startWriters();
    proxy.silenceOpenConnections();
    await writers.finish();
  });

  it("between a commit and its answer, applies the repeated call once", async () => {
    const { proxy, project } = await behindProxy();
    const create = { title: "Only once", idempotencyKey: "the-same-key-both-times" };
    const stored = async () => (await project.agent.call("list", { type: "specifications" })).items;
    proxy.loseAnswerToCommitOf(create.title);
    expect((await project.agent.refusal("create_specification", create)).code).toBe("unavailable");
    const [first] = await stored();
    expect((await project.agent.call("create_specification", create)).id).toBe(first.id);
    expect(await stored()).toHaveLength(1);
  });
});

describe("a database that is slow for one project", () => {
  it("is waited for, and leaves connections for the others", async () => {
    const { server, project, databaseUrl, statusOf } = await behindProxy();
    const neighbour = await newProject(server.url);
    const holder = await session(
      databaseUrl,
      `begin; lock feedback; select from projects where id = '${project.id}' for update`,
    );

    const stuck = Array.from({ length: 20 }, () => [
      project.agent.call("feedback", { operation: "list" }),
      project.agent.call("create_specification", { title: "Waits for the lock" }),
    ]).flat();
    await eventually(() => server.database.waiting).toBe(stuck.length - 6);
    expect((await neighbour.agent.call("create_specification", { title: "Does not wait" })).status).toBe("draft");
    expect(await statusOf("/readyz")).toBe(200);

    // Long enough for the server to ask whether those connections are dead.
    await holder.query("select pg_sleep(4); commit");
    await Promise.all(stuck);
    expect((await project.agent.call("list", { type: "specifications" })).total).toBe(20);
  });
});
