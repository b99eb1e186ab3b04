import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { http, newProject } from "../harness/client.js";
import { eventually } from "../harness/eventually.js";
import { CLI, launchProgram, untilListening } from "../harness/process.js";
import { startInProcess } from "../harness/service.js";
import { freshEnvironment, scratchFolder } from "../harness/storage.js";

const MIB = 1024 * 1024;
const ENDLESS = "do 'begin loop end loop; end'";

describe("a query that never ends", () => {
  it("holds up neither /healthz nor the shutdown, and loses nothing", async () => {
    const environment = await freshEnvironment();
    let server = await startInProcess(environment);
    const { id, agent, tokens } = await newProject(server.url);
    await agent.call("create_specification", { title: "Saved before" });
    const stuck = server.database.read(id, ({ db }) => db.execute(ENDLESS).execute()).catch((error) => error.code);
    expect((await http(server.url, undefined, "GET", "/healthz")).status).toBe(200);
    await server.close();
    expect(await stuck).toBe("unavailable");

    server = await startInProcess(environment);
    onTestFinished(() => server.close());
    const listed = await http(server.url, tokens.write, "POST", "/api/v1/tools/list", { type: "specifications" });
    expect(listed.body.total).toBe(1);
  });

  it("is ended at the time limit, and the next call is served", async () => {
    const server = await startInProcess(await freshEnvironment());
    onTestFinished(() => server.close());
    const { id, agent } = await newProject(server.url);
    const stuck = server.database.read(id, async ({ db }) => {
      await db.execute("select");
      vi.useFakeTimers({ toFake: ["setTimeout"] });
      const endless = db.execute(ENDLESS).execute();
      await new Promise(setImmediate);
      vi.advanceTimersByTime(30_000).useRealTimers();
      return endless;
    });
    await expect(stuck).rejects.toMatchObject({
      code: "limit_exceeded",
      message: expect.stringContaining("30 seconds"),
    });
    expect((await agent.call("create_specification", { title: "After" })).status).toBe("draft");
  });
});

/** A small disk of the server's own, in a mount namespace. Only Linux has these, and a container may forbid them. */
const mounting = (folder, size) => ["-rm", "sh", "-c", `mount -t tmpfs -o size=${size} none "$0" && exec "$@"`, folder];
const canMount = spawnSync("unshare", [...mounting("/tmp", "1m"), "true"]).status === 0;

describe.runIf(canMount)("a disk that fills up", () => {
  async function onSmallDisk(size) {
    const environment = await freshEnvironment({ blank: true });
    const folder = await scratchFolder();
    const server = launchProgram("unshare", [...mounting(folder, size), process.execPath, CLI, "serve"], {
      ...environment,
      SPECYARD_DATA_DIR: folder,
      LOG_LEVEL: "warn",
    });
    onTestFinished(() => server.stop());
    return { server, disk: `/proc/${server.child.pid}/root${folder}` };
  }

  it("stops a start with one line that names it", async () => {
    const { server } = await onSmallDisk("15m");
    expect(await server.exited).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^specyard: .*has 1\d MiB free.* Free some space on its disk.\n$/),
    });
  });

  it("is named to writers, to /readyz and in the log, until there is room again", async () => {
    const { server, disk } = await onSmallDisk("128m");
    const { url } = await untilListening(server);
    const { agent, asAdmin } = await newProject(url);
    const ready = () => http(url, undefined, "GET", "/readyz");
    const full = { code: "unavailable", message: expect.stringContaining("disk is full") };
    const filler = join(disk, "filler");
    function leaveFree(bytes) {
      rmSync(filler, { force: true });
      const { bavail, bsize } = statfsSync(disk);
      writeFileSync(filler, Buffer.alloc(bavail * bsize - bytes));
    }

    for (const bytes of [15 * MIB, 0]) {
      leaveFree(bytes);
      expect(await agent.refusal("create_specification", { title: "No room" })).toMatchObject(full);
      expect(await ready()).toMatchObject({ status: 503, body: { error: full } });
      expect((await agent.call("list", { type: "specifications" })).total).toBe(0);
    }

    // This write is let in, and fills the disk itself: noise does not compress, and is stored twice.
    leaveFree(33 * MIB);
    const noise = JSON.stringify({ description: randomBytes(22 * MIB).toString("base64") });
    expect((await asAdmin("PUT", "/api/v1/workspace/files/a.json", noise)).body.error).toMatchObject(full);
    await eventually(() => server.output.stderr).toMatch(/MiB free.*No space left/s);

    rmSync(filler);
    await eventually(async () => (await ready()).status).toBe(200);
    expect((await agent.call("create_specification", { title: "Room again" })).status).toBe("draft");
    expect((await server.stop("SIGTERM")).code).toBe(0);
  });
});
