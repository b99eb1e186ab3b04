import { readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith, shell } from "./harness/command.js";

const environment = { SPECYARD_URL: "https://specyard.example.com/", SPECYARD_TOKEN: "spy_secret" };

it("writes what it prints, without the token", async () => {
  const folder = await folderWith();
  const printed = await shell(environment, folder).text("connect", "cursor");
  await shell(environment, folder).text("connect", "cursor", "--write");
  expect(await readFile(join(folder, ".cursor/mcp.json"), "utf8")).toBe(printed);
  expect(JSON.parse(printed).mcpServers.specyard.url).toBe("https://specyard.example.com/mcp");
  expect(printed).not.toContain("spy_secret");
});

it("keeps a file's byte-order mark and permissions, and leaves a broken one alone", async () => {
  const folder = await folderWith({ ".codex/config.toml": "model = \n" });
  const file = join(folder, ".mcp.json");
  await writeFile(file, '\uFEFF{"mcpServers": {"db": {"command": "db"}}}', { mode: 0o600 });
  await shell(environment, folder).text("connect", "claude", "--write");
  expect(await readFile(file, "utf8")).toMatch(/^\uFEFF.*"specyard".*"db"/s);
  expect((await stat(file)).mode & 0o777).toBe(0o600);
  expect(await shell(environment, folder).error("connect", "codex", "--write")).toMatch(
    /config.toml was left as it is/,
  );
  expect(await readFile(join(folder, ".codex/config.toml"), "utf8")).toBe("model = \n");
});

it("leaves a file in another encoding alone", async () => {
  const folder = await folderWith();
  const bytes = Buffer.from('{"mcpServers": {"café": {}}}', "latin1");
  await writeFile(join(folder, ".mcp.json"), bytes);
  expect(await shell(environment, folder).error("connect", "claude", "--write")).toMatch(/Save it as UTF-8/);
  expect(await readFile(join(folder, ".mcp.json"))).toEqual(bytes);
});
