import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import pg from "pg";
import { defer } from "./defer.js";

const DEBIAN_VERSIONS = "/usr/lib/postgresql";

export async function query<Row extends pg.QueryResultRow>(url: string, text: string): Promise<Row[]> {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query<Row>(text).finally(() => client.end())).rows;
}

/** The URL of BENCH_DATABASE_URL's cluster, or of a throwaway one with Postgres's default settings. */
export async function openCluster(): Promise<string> {
  if (process.env.BENCH_DATABASE_URL) return process.env.BENCH_DATABASE_URL;
  const programs = postgresFolder();
  const port = process.env.BENCH_POSTGRES_PORT ?? "55440";
  const cwd = mkdtempSync(join(tmpdir(), "specyard-bench-"));
  defer(() => rmSync(cwd, { recursive: true }));
  // Postgres refuses to run as root.
  const idOf = (flag: string): number => Number(execFileSync("id", [flag, "nobody"]));
  const user = process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
  if (user) chownSync(cwd, user.uid, user.gid);

  execFileSync(join(programs, "initdb"), ["-D", "data", "-U", "bench", "-A", "trust", "-E", "UTF8"], { cwd, ...user });
  const postgres = spawn(join(programs, "postgres"), ["-D", "data", "-h", "127.0.0.1", "-p", port, "-k", cwd], {
    cwd,
    ...user,
    stdio: "ignore",
  });
  const exited = once(postgres, "exit");
  defer(() => postgres.kill("SIGQUIT") && exited);
  const url = `postgres://bench@127.0.0.1:${port}/postgres`;
  while (postgres.exitCode === null) {
    await setTimeout(200);
    const [ready] = await Promise.allSettled([query(url, "select")]);
    if (ready.status === "fulfilled") return url;
  }
  throw new Error(`Postgres did not start. If port ${port} is taken, set BENCH_POSTGRES_PORT.`);
}

export async function newDatabase(cluster: string): Promise<string> {
  const name = `specyard_bench_${randomBytes(4).toString("hex")}`;
  await query(cluster, `create database ${name}`);
  defer(() => query(cluster, `drop database ${name} with (force)`));
  return Object.assign(new URL(cluster), { pathname: name }).href;
}

function postgresFolder(): string {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS).reverse() : [];
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...versions.map((v) => `${DEBIAN_VERSIONS}/${v}/bin`)];
  const found = folders.find((folder) => existsSync(join(folder, "initdb")));
  if (found) return found;
  throw new Error("The benchmark needs Postgres. Put its initdb on the PATH, or set BENCH_DATABASE_URL.");
}
