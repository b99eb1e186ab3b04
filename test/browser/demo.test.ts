import { readdir } from "node:fs/promises";
import { expect, onTestFinished, test } from "vitest";
import { ATTENTION_KINDS } from "../../src/base/vocabulary.js";
import { http } from "../harness/client.js";
import { launch } from "../harness/process.js";
import { scratchFolder } from "../harness/storage.js";

test("the demo serves a project whose agents move and that needs a person in every way, and leaves nothing behind", async () => {
  const scratch = await scratchFolder();
  const demo = launch(["--import", "tsx", "examples/demo/main.ts"], { TMPDIR: scratch });
  onTestFinished(() => demo.stop());
  const hasSettled = () => demo.output.stdout.includes("Ctrl+C") || demo.child.exitCode !== null;
  await expect.poll(hasSettled, { timeout: 180_000 }).toBe(true);
  expect(demo.output.stderr).toBe("");
  const [url] = /http:\S+/.exec(demo.output.stdout);
  const [token] = /spy_\w+/.exec(demo.output.stdout);
  const events = async (query) => (await http(url, token, "GET", `/api/v1/events?${query}`)).body;

  const { latest } = await events("limit=0");
  const types = async () => (await events(`after=${latest}`)).items.map(({ type }) => type);
  await expect.poll(types).toContain("ticket.progressed");
  const needs = (await http(url, token, "POST", "/api/v1/tools/get_report", { type: "attention" })).body.items;
  expect(new Set(needs.map(({ kind }) => kind))).toEqual(new Set(ATTENTION_KINDS));
  expect(await demo.stop("SIGINT")).toMatchObject({ code: 0, stderr: "" });
  expect((await readdir(scratch)).filter((name) => name.startsWith("specyard"))).toEqual([]);
});
