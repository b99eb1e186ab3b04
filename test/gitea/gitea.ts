import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chown, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, vi } from "vitest";
import { http } from "../harness/client.js";
import { freePort } from "../harness/free-port.js";

/** Gitea refuses to run as root. */
const ACCOUNT = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

export const PASSWORD = "password-for-tests";

/** It listens on loopback, and calls nothing else. */
const settings = (folder, port) => `
WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[webhook]
ALLOWED_HOST_LIST = loopback
DELIVER_TIMEOUT = 30
[oauth2]
JWT_SIGNING_ALGORITHM = ES256
[queue]
TYPE = channel
[indexer]
ISSUE_INDEXER_TYPE = db
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`;

/**
 * A real Gitea for a test file, on SQLite. Its admin is `admin`, and every user has PASSWORD and the address
 * `<name>@example.com`.
 */
export function useGitea() {
  let [folder, url, child] = [];
  beforeAll(async () => {
    const port = await freePort();
    folder = await mkdtemp(join(tmpdir(), "specyard-gitea-"));
    url = `http://127.0.0.1:${port}`;
    const file = join(folder, "app.ini");
    await writeFile(file, settings(folder, port));
    if (ACCOUNT.uid) for (const path of [folder, file]) await chown(path, ACCOUNT.uid, ACCOUNT.gid);
    const options = { ...ACCOUNT, cwd: folder, env: { PATH: process.env.PATH, HOME: folder, USER: "git" } };
    const command = (...args) => promisify(execFile)("gitea", ["--config", file, ...args], options);

    child = spawn("gitea", ["--config", file, "web"], { ...options, stdio: ["ignore", "ignore", "inherit"] });
    await once(child, "spawn").catch((cause) => {
      throw new Error("These tests need gitea on the PATH. .ci/run shows how to install it.", { cause });
    });
    await vi.waitFor(() => fetch(`${url}/api/healthz`), { timeout: 100_000, interval: 250 });
    const account = ["--username", "admin", "--password", PASSWORD, "--email", "admin@example.com"];
    await command("admin", "user", "create", "--admin", "--must-change-password=false", ...account);
  });
  afterAll(async () => {
    if (child?.kill("SIGKILL")) await once(child, "exit");
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  });

  /** The body of a successful answer of /api/v1. */
  async function api(method, path, body?, user = "admin") {
    const authorization = `Basic ${btoa(`${user}:${PASSWORD}`)}`;
    const answer = await http(url, undefined, method, `/api/v1${path}`, body, { authorization });
    if (answer.status >= 300) throw new Error(`Gitea answered ${method} ${path} with ${answer.status}: ${answer.text}`);
    return answer.body;
  }
  return {
    get url() {
      return url;
    },
    api,
    addUser: (username) =>
      api("POST", "/admin/users", {
        username,
        email: `${username}@example.com`,
        password: PASSWORD,
        must_change_password: false,
      }),
    /** An address that git can push to. */
    remote: (repository, user = "admin") => `${url.replace("//", `//${user}:${PASSWORD}@`)}/${repository}.git`,
  };
}
