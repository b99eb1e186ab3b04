import { parse as parseToml } from "@decimalturn/toml-patch";
import { parse } from "jsonc-parser";
import { describe, expect, it } from "vitest";
import { clientSetups } from "../../base/clients.js";
import { mergeJson } from "./merge-json.js";
import { mergeToml } from "./merge-toml.js";

const ours = Object.fromEntries(clientSetups("http://new").map(({ name, content }) => [name, content]));

describe("JSON", () => {
  it("keeps other servers, inputs, comments, tabs and CRLF, and changes nothing a second time", () => {
    const lines = [
      "// Ours",
      "{",
      '\t"inputs": [',
      '\t\t{ "id": "key", "type": "promptString" } // asked once',
      "\t],",
      '\t"servers": {',
      "\t\t/* The database */",
      '\t\t"db": { "command": "db", "args": ["--safe"], }, // local',
      "\t}",
      "}",
    ];
    const merged = mergeJson(lines.join("\r\n"), ours.vscode);
    expect(merged.split("\r\n").filter((line) => lines.includes(line))).toEqual(expect.arrayContaining(lines));
    expect(merged).not.toMatch(/[^\r]\n|^ /m);
    const { inputs, servers } = JSON.parse(ours.vscode);
    expect(parse(merged)).toEqual({
      inputs: [...inputs, { id: "key", type: "promptString" }],
      servers: { ...servers, db: { command: "db", args: ["--safe"] } },
    });
    expect(mergeJson(merged, ours.vscode)).toBe(merged);
  });

  it("takes the token and the old address out of an earlier entry, and keeps its options", () => {
    const specyard = { httpUrl: "http://old", timeout: 5, headers: { Authorization: "Bearer spy_1", "X-Team": "a" } };
    const wanted = JSON.parse(ours.gemini).mcpServers.specyard;
    expect(JSON.parse(mergeJson(JSON.stringify({ mcpServers: { specyard } }), ours.gemini))).toEqual({
      mcpServers: { specyard: { ...wanted, timeout: 5, headers: { ...wanted.headers, "X-Team": "a" } } },
    });
  });

  it.each(["// Nothing yet\n", "{ // Nothing yet\n}", '{"mcpServers": null} // Nothing yet'])("fills %j", (text) => {
    const merged = mergeJson(text, ours.cursor);
    expect([parse(merged), merged]).toEqual([JSON.parse(ours.cursor), expect.stringContaining("// Nothing yet")]);
  });

  it.each([
    ['{\n"a": 1\n"b": 2}', "line 3"],
    ["[]", "must be an object"],
    ['{"mcpServers": []}', "mcpServers must be an object"],
  ])("refuses %j", (text, cause) => {
    expect(() => mergeJson(text, ours.cursor)).toThrow(cause);
  });
});

describe("TOML", () => {
  const { specyard } = parseToml(ours.codex).mcp_servers;

  it.each([
    ['model = "x" # mine\n\n[mcp_servers.db]\ncommand = "db"\n', specyard],
    ['mcp_servers = { db = { command = "db" } } # mine\n', specyard],
    [
      '[mcp_servers.specyard] # mine\nurl = "http://old"\nbearer_token = "spy_1"\nenabled = true\n\n[mcp_servers.db]\ncommand = "db"\n',
      { ...specyard, enabled: true },
    ],
  ])("sets the server in %j, once", (text, expected) => {
    const merged = mergeToml(text, ours.codex);
    expect(parseToml(merged).mcp_servers).toEqual({ db: { command: "db" }, specyard: expected });
    expect(merged).toContain("# mine");
    expect(mergeToml(merged, ours.codex)).toBe(merged);
  });
});
