import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";

const outside = mkdtempSync(join(tmpdir(), "specyard-diff-"));
const cwd = join(outside, "repository");
const write = (path, text) => writeFileSync(join(cwd, path), text);
const git = (...args) =>
  execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd });

function diff(args, folder = cwd) {
  return spawnSync(process.execPath, [resolve("dist/cli.js"), "diff", ...args.split(" ")], {
    cwd: folder,
    encoding: "utf8",
  });
}

beforeAll(() => {
  mkdirSync(join(cwd, "api"), { recursive: true });
  writeFileSync(join(outside, "secret.yaml"), "const: classified");
  symlinkSync(join(outside, "secret.yaml"), join(cwd, "link.yaml"));
  write("api/pet.yaml", "properties:\n  name: {$ref: ../name.yaml}");
  write("name.yaml", "type: string");
  write("leaky.yaml", "allOf: [{$ref: link.yaml}, {$ref: ../secret.yaml}]");
  git("init", "--quiet");
  git("add", ".");
  git("commit", "--quiet", "--no-gpg-sign", "--message", "Add the schemas");
  write("name.yaml", "type: string\nmaxLength: 3");
  write("broken.json", '{\n"type": string}');
});

afterAll(() => rmSync(outside, { recursive: true }));

test("a side from git has its references read from the same commit, and a breaking change exits 1", () => {
  const { status, stdout } = diff("HEAD:./pet.yaml pet.yaml --examples", join(cwd, "api"));
  expect(stdout).toContain("At name.yaml#/maxLength");
  expect(stdout).toContain('Valid before, refused now: {"name":"string"}');
  expect(status).toBe(1);
});

test.each(["--direction response", "--fail-on none --format markdown", "--ignore type-changed,constraint-tightened"])(
  "%s lets it pass",
  (flags) => {
    expect(diff(`HEAD:api/pet.yaml api/pet.yaml ${flags}`)).toMatchObject({ status: 0, stderr: "" });
  },
);

test.each(["leaky.yaml", "HEAD:leaky.yaml"])(
  "neither links nor references lead out of the repository from %s",
  (side) => {
    const { status, stdout } = diff(`name.yaml ${side} --json --fail-on warning`);
    expect(stdout).not.toContain("classified");
    expect(JSON.parse(stdout)).toMatchObject({
      passed: false,
      changes: [{ code: "unresolved-ref" }, { code: "unresolved-ref" }],
    });
    expect(status).toBe(1);
  },
);

test.each([
  ["name.yaml broken.json", "The after document (broken.json), line 2: Invalid JSON"],
  ["gone.yaml name.yaml", "The before document was not found: gone.yaml"],
  ["HEAD:gone.yaml name.yaml", "The before document was not found: HEAD:gone.yaml"],
  ["nowhere:name.yaml name.yaml", "git cannot read nowhere"],
  ["api name.yaml", "api is a folder"],
  ["name.yaml name.yaml --ignore typo", "Unknown rule code in --ignore: typo"],
])("diff %s exits 2 with one line", (args, message) => {
  const { status, stdout, stderr } = diff(args);
  expect(stderr.trim().split("\n")).toEqual([expect.stringContaining(message)]);
  expect([status, stdout]).toEqual([2, ""]);
});
