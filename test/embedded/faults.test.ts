import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { newProject } from "../harness/client.js";
import { eventually } from "../harness/eventually.js";
import { CLI, launch, specyard } from "../harness/process.js";
import { freshEnvironment } from "../harness/storage.js";
import { serverForTest, startWriters } from "../harness/writers.js";

describe("the embedded database", () => {
  it("starts after its first start was killed half way", async () => {
    const environment = await freshEnvironment({ blank: true });
    const first = launch([CLI, "serve"], environment);
    onTestFinished(() => first.stop());
    const unfinished = join(environment.SPECYARD_DATA_DIR, "database.unfinished");
    const hasFiles = () => existsSync(unfinished) && readdirSync(unfinished).length > 0;
    await eventually(hasFiles, { timeout: 100_000, interval: 2 }).toBe(true);
    expect((await first.stop("SIGKILL")).stdout).toBe("");

    const second = await serverForTest(environment);
    expect(second.output.stdout).toContain('made the project "default"');
    const { agent } = await newProject(second.url);
    expect((await agent.call("create_specification", { title: "It works" })).status).toBe("draft");
  });

  it("refuses a second process while the first runs or is paused, and not once it is killed", async () => {
    const environment = await freshEnvironment();
    let server = await serverForTest(environment);
    const writers = await startWriters(await newProject(server.url), () => [server.url]);
    const refused = { code: 2, stdout: "", stderr: expect.stringMatching(/^specyard: .* is locked by another .*\n$/) };

    expect(await specyard(["serve"], environment)).toEqual(refused);
    server.child.kill("SIGSTOP");
    expect(await specyard(["serve"], environment)).toEqual(refused);
    server.child.kill("SIGCONT");
    await writers.progress();

    await server.stop("SIGKILL");
    server = await serverForTest(environment);
    await writers.finish();
  });
});
