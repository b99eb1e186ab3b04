import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { eventually } from "./eventually.js";
import { freePort } from "./free-port.js";
import { query } from "./query.js";

/** A real PgBouncer in front of one test's database. Returns its address. */
export async function pgbouncer(databaseUrl, settings) {
  const { hostname, port, username, password } = new URL(databaseUrl);
  const folder = await mkdtemp(join(tmpdir(), "specyard-pgbouncer-"));
  const listenPort = await freePort();
  const all = {
    listen_addr: "127.0.0.1",
    listen_port: listenPort,
    unix_socket_dir: "",
    auth_type: "any",
    // It refuses to run as root.
    ...(process.getuid() === 0 && { user: "nobody" }),
    ...settings,
  };
  const file = join(folder, "pgbouncer.ini");
  const target = `* = host=${hostname} port=${port || 5432} user=${username} password=${password}`;
  const lines = Object.entries(all).map(([name, value]) => `${name} = ${value}`);
  await writeFile(file, ["[databases]", target, "[pgbouncer]", ...lines, ""].join("\n"));
  await chmod(folder, 0o755);
  const child = spawn("pgbouncer", [file], { stdio: "ignore", env: { PATH: `${process.env.PATH}:/usr/sbin` } });
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await rm(folder, { recursive: true });
  });
  await once(child, "spawn");
  const url = Object.assign(new URL(databaseUrl), { host: `127.0.0.1:${listenPort}` }).href;
  await eventually(() => query(url, "select").catch(String)).toEqual([{}]);
  return url;
}
