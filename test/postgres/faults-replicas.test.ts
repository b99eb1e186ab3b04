import { readMigrationFiles } from "drizzle-orm/migrator";
import { describe, expect, it, onTestFinished } from "vitest";
import { connect, newProject } from "../harness/client.js";
import { eventually } from "../harness/eventually.js";
import { CLI, launch, ROOT, specyard } from "../harness/process.js";
import { query } from "../harness/query.js";
import { startInProcess } from "../harness/service.js";
import { session } from "../harness/session.js";
import { freshEnvironment } from "../harness/storage.js";
import { serverForTest, startWriters } from "../harness/writers.js";

const MIGRATIONS = readMigrationFiles({ migrationsFolder: `${ROOT}migrations` }).length;

/** Holds every migration up half way, by making a table of the same name, until the returned function is called. */
async function holdUpMigration(url) {
  const client = await session(url, "begin; create table tickets ()");
  return () => client.query("rollback");
}

const waitingForLocks = (url) =>
  query(url, "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'");

describe("replicas", () => {
  it("carry on when one of two is killed", async () => {
    const environment = await freshEnvironment();
    const [doomed, survivor] = await Promise.all([serverForTest(environment), serverForTest(environment)]);
    const writers = await startWriters(await newProject(doomed.url), () => [doomed.url, survivor.url]);
    await doomed.stop("SIGKILL");
    await writers.finish();
  });

  it("migrate once when five start together", async () => {
    const environment = await freshEnvironment({ blank: true });
    const letGo = await holdUpMigration(environment.DATABASE_URL);
    const starting = Promise.all(Array.from({ length: 5 }, () => startInProcess(environment)));
    await eventually(() => waitingForLocks(environment.DATABASE_URL)).toHaveLength(5);
    await letGo();
    const replicas = await starting;
    onTestFinished(() => Promise.all(replicas.map((replica) => replica.close())));

    expect(await query(environment.DATABASE_URL, "select from drizzle.__drizzle_migrations")).toHaveLength(MIGRATIONS);
    const { tokens, agent } = await newProject(replicas[0].url);
    for (const { url } of replicas)
      await (await connect(url, tokens.write)).call("create_specification", { title: url });
    expect((await agent.call("list", { type: "specifications" })).total).toBe(5);
  });
});

describe("a start", () => {
  it("succeeds after the first was killed while it migrated", async () => {
    const environment = await freshEnvironment({ blank: true });
    const letGo = await holdUpMigration(environment.DATABASE_URL);
    const first = launch([CLI, "serve"], environment);
    onTestFinished(() => first.stop());
    await eventually(() => waitingForLocks(environment.DATABASE_URL)).toHaveLength(1);
    await first.stop("SIGKILL");
    await letGo();

    const second = await startInProcess(environment);
    onTestFinished(() => second.close());
    const { agent } = await newProject(second.url);
    expect((await agent.call("create_specification", { title: "It works" })).status).toBe("draft");
  });

  it("is refused when a newer build has migrated the database", async () => {
    const environment = await freshEnvironment();
    const newer = "insert into drizzle.__drizzle_migrations (hash, created_at) values ('newer', 9e12)";
    await query(environment.DATABASE_URL, newer);
    expect(await specyard(["serve"], environment)).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(/^specyard: .*a newer Specyard wrote it. Upgrade this one.\n$/),
    });
  });

  it("is refused when a restore has left the tenant role without its rights", async () => {
    const environment = await freshEnvironment();
    await query(environment.DATABASE_URL, "revoke all on all tables in schema public from specyard_tenant");
    await expect(startInProcess(environment)).rejects.toThrow(/specyard_tenant .* before restoring a backup/);
  });
});
