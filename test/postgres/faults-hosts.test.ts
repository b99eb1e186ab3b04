// What managed Postgres puts between a server and its data: poolers, private CAs and failovers.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { TLSSocket } from "node:tls";
import { describe, expect, inject, it, onTestFinished } from "vitest";
import { http, newProject } from "../harness/client.js";
import { eventually } from "../harness/eventually.js";
import { pgbouncer } from "../harness/pgbouncer.js";
import { CLI, launch } from "../harness/process.js";
import { query } from "../harness/query.js";
import { startInProcess } from "../harness/service.js";
import { session } from "../harness/session.js";
import { freshEnvironment, scratchFolder } from "../harness/storage.js";

const OURS = "from pg_stat_activity where datname = current_database() and application_name = 'specyard'";

async function start(environment) {
  const server = await startInProcess(environment);
  onTestFinished(() => server.close());
  return server;
}

describe("a pooler in transaction mode", () => {
  it.each([
    [1, 0],
    [4, 0],
    [2, 1],
    [4, 1],
  ])("is refused before any lock is taken, with %i backends and server_round_robin = %i", async (size, roundRobin) => {
    const environment = await freshEnvironment();
    const settings = { pool_mode: "transaction", default_pool_size: size, server_round_robin: roundRobin };
    const url = await pgbouncer(environment.DATABASE_URL, settings);
    const fillers = await Promise.all(Array.from({ length: size }, () => session(url, "begin")));
    for (const filler of fillers) await filler.query("commit");
    await expect(startInProcess({ ...environment, DATABASE_URL: url })).rejects.toThrow(
      /transaction mode.*direct address.*pool_mode = session/,
    );
    const locks = "select from pg_locks join pg_database d on d.oid = database where datname = current_database()";
    expect(await query(environment.DATABASE_URL, `${locks} and locktype = 'advisory'`)).toEqual([]);
  });
});

describe("a pooler in session mode", () => {
  it("that is full costs a slow query nothing, nor the other connections", async () => {
    const environment = await freshEnvironment();
    const url = await pgbouncer(environment.DATABASE_URL, { pool_mode: "session", default_pool_size: 7 });
    const server = await start({ ...environment, DATABASE_URL: url, SPECYARD_DATABASE_CONNECTIONS: "7" });
    const { agent, id } = await newProject(server.url);
    await Promise.all(
      Array.from({ length: 30 }, () => agent.call("create_specification", { title: "Fills the pool" })),
    );
    const backends = () =>
      query(environment.DATABASE_URL, `select pid ${OURS} and query <> 'DISCARD ALL' order by pid`);
    const before = await backends();
    expect(before.length).toBeLessThan(7);
    for (let taken = before.length; taken < 7; taken++) await session(url, "set application_name = 'other'");

    // Long enough for the watchdog to ask, and to get no answer.
    await server.database.read(id, ({ db }) => db.execute("select pg_sleep(7)").execute());
    expect(await backends()).toEqual(before);
  });
});

describe("a start that waits for the migration lock", () => {
  it("says who holds it and how to free it", async () => {
    const environment = await freshEnvironment();
    const holder = await session(environment.DATABASE_URL, "select pg_advisory_lock(47470001)");
    const server = launch([CLI, "serve"], { ...environment, LOG_LEVEL: "warn" });
    onTestFinished(() => server.stop());
    await eventually(() => server.output.stderr).toContain(`select pg_terminate_backend(${holder.processID})`);
    await holder.query("select pg_advisory_unlock_all()");
    await eventually(() => server.output.stdout).toContain("Specyard is running");
  });
});

describe("a provider's own CA", () => {
  /** Ends TLS as Postgres does, in front of the test's database. */
  async function behindTls(databaseUrl) {
    const folder = await scratchFolder();
    const key = join(folder, "key.pem");
    const cert = join(folder, "ca.pem");
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=Provider".split(" ");
    execFileSync("openssl", [...request, "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert], {
      stdio: "ignore",
    });
    const target = new URL(databaseUrl);
    const proxy = createServer((plain) =>
      plain.once("data", () => {
        plain.write("S");
        const near = new TLSSocket(plain, { isServer: true, key: readFileSync(key), cert: readFileSync(cert) });
        const far = connect(Number(target.port || 5432), target.hostname);
        for (const [from, to] of [
          [near, far],
          [far, near],
        ]) {
          from.on("error", () => {}).on("close", () => to.destroy());
          from.pipe(to);
        }
      }),
    );
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());
    return { cert, url: Object.assign(new URL(databaseUrl), { host: `127.0.0.1:${proxy.address().port}` }).href };
  }

  it("is named with what to do, and that works", async () => {
    const environment = await freshEnvironment();
    const { url, cert } = await behindTls(environment.DATABASE_URL);
    const withOptions = (options) => ({ ...environment, DATABASE_URL: `${url}?${options}` });
    await expect(startInProcess(withOptions("sslmode=require"))).rejects.toThrow(
      /self-signed certificate.*sslmode=verify-full&sslrootcert=.*sslmode=no-verify/,
    );
    for (const options of [`sslmode=verify-full&sslrootcert=${cert}`, "sslmode=no-verify"]) {
      const server = await start(withOptions(options));
      expect((await http(server.url, undefined, "GET", "/readyz")).status).toBe(200);
    }
  });
});

describe("a database that has become read-only", () => {
  it("serves reads, names the cause to writers and to /readyz, and is written to again afterwards", async () => {
    const environment = await freshEnvironment();
    const server = await start(environment);
    const { agent } = await newProject(server.url);
    const name = new URL(environment.DATABASE_URL).pathname.slice(1);
    const { clusterUrl } = inject("storage").postgres;
    const setReadOnly = (value) =>
      query(clusterUrl, `alter database ${name} set default_transaction_read_only = ${value}`);
    const ready = () => http(server.url, undefined, "GET", "/readyz");
    const readOnly = { code: "unavailable", message: expect.stringContaining("read-only") };

    await setReadOnly(true);
    await query(environment.DATABASE_URL, `select pg_terminate_backend(pid, 5000) ${OURS}`);
    await eventually(ready).toMatchObject({ status: 503, body: { error: readOnly } });
    expect(await agent.refusal("create_specification", { title: "Refused" })).toMatchObject(readOnly);
    expect((await agent.call("list", { type: "specifications" })).total).toBe(0);
    await expect(startInProcess(environment)).rejects.toThrow(/read-only.*primary's address/);

    await setReadOnly(false);
    expect((await ready()).status).toBe(200);
    expect((await agent.call("create_specification", { title: "Saved" })).status).toBe("draft");
  });
});
