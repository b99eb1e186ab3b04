import { expect, it } from "vitest";
import { shell } from "../harness/command.js";
import { launchProgram } from "../harness/process.js";
import { newRepository } from "../harness/repository.js";

it("prints a workflow for GitHub Actions in which actionlint finds no fault", async () => {
  const { folder, write } = await newRepository();
  const { github } = await shell({}, folder).json("init");
  async function lint(workflow) {
    await write({ ".github/workflows/specyard.yml": workflow });
    return launchProgram("actionlint", [], {}, folder).exited;
  }
  expect(await lint(github)).toEqual({ code: 0, stdout: "", stderr: "" });
  expect((await lint(github.replace("event_name", "event_nam"))).code).toBe(1);
});
