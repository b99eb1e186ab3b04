import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";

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

test("a reader that stops early gets no error, and the exit code is still the verdict", async () => {
  write("few.json", JSON.stringify({ enum: [0] }));
  write("many.json", JSON.stringify({ enum: Array.from({ length: 2000 }, (_, index) => index) }));
  const child = spawn(process.execPath, [resolve("dist/cli.js"), "diff", "few.json", "many.json", "--json"], { cwd });
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
  expect({ stderr, status }).toEqual({ stderr: "", status: 0 });
});

test("Node accepts the code that the build compiled for the command", () => {
  const input = `import { readFileSync } from "node:fs";
    import { COMPILED, compileBundle } from "./dist/cli/diff/load.js";
    console.log(compileBundle(readFileSync(COMPILED)).cachedDataRejected);`;
  expect(execFileSync(process.execPath, ["--input-type=module"], { input, encoding: "utf8" })).toBe("false\n");
});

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
  ["name.yaml name.yaml --today tomorrow", "--today is not a date"],
  ["name.yaml name.yaml --config gone.yaml", "The file in --config was not found"],
  ["name.yaml name.yaml --accept 0123456789", "--accept needs --reason"],
  ["name.yaml name.yaml --accept 0123456789 --reason Unused", "No change has the fingerprint 0123456789"],
  ["name.yaml name.yaml --ignore typo", "Unknown rule code in --ignore: typo"],
])("diff %s exits 2 with one line", (args, message) => {
  const { status, stdout, stderr } = diff(args);
  expect(stderr.trim().split("\n")).toEqual([expect.stringContaining(message)]);
  expect([status, stdout]).toEqual([2, ""]);
});

test("annotations name the file from the top of the repository, wherever the command runs", () => {
  const { stdout } = diff("HEAD:./pet.yaml pet.yaml --format github", join(cwd, "api"));
  expect(stdout).toMatch(/^::error file=name.yaml,line=2,col=1,title=constraint-tightened::/);
});

test("--min-severity hides changes, but not from the summary", () => {
  const { stdout } = diff("HEAD:name.yaml name.yaml --direction both --min-severity breaking --json");
  expect(JSON.parse(stdout)).toMatchObject({ summary: { total: 2 }, changes: [{ severity: "breaking", line: 2 }] });
});

describe("specyard.yaml", () => {
  const sides = "HEAD:api/pet.yaml ../api/pet.yaml";
  const inFolder = (flags) => diff(`${sides} ${flags}`.trim(), join(cwd, "api"));
  const stored = () => readFileSync(join(cwd, "specyard.yaml"), "utf8");
  const fingerprint = () => JSON.parse(inFolder("--json").stdout).changes[0].fingerprint;

  afterEach(() => rmSync(join(cwd, "specyard.yaml"), { force: true }));

  test("is started by --accept, and the entry can be renewed and can run out", () => {
    const name = fingerprint();
    expect(inFolder(`--accept ${name} --reason Unused`).status).toBe(0);
    expect(inFolder(`--accept ${name} --reason Rare --until 2100-01-01`).status).toBe(0);
    expect(stored()).toBe(
      `policy:\n  accept:\n    - fingerprint: ${name}\n      reason: Rare\n      until: 2100-01-01\n`,
    );
    expect(inFolder("")).toMatchObject({ status: 0, stdout: expect.stringContaining("Excused by accept: Rare") });
    expect(inFolder("--today 2100-01-02")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining(`is over: ${name}`),
    });
  });

  test.each([
    "# Ours\r\nrepository: acme/pets # upstream\r\nrun: {workers: 2}\r\npolicy:\r\n  accept:\r\n    # Old\r\n    - {fingerprint: 0123456789, reason: Gone}\r\n",
    "documents: [api/pet.yaml]\npolicy: {} # none yet\n",
    "policy:\n  # nothing yet\n  accept:\n",
    "# Only a comment\n",
  ])("keeps its comments and other keys under --accept: %j", (text) => {
    write("specyard.yaml", text);
    expect(inFolder(`--accept ${fingerprint()} --reason Unused`).status).toBe(0);
    for (const part of text.match(/#[^\r\n]*|^(repository|run|documents): [^#\r\n]*|0123456789/gm))
      expect(stored()).toContain(part);
    expect(stored().includes("\r\n")).toBe(text.includes("\r\n"));
    expect(inFolder("").status).toBe(0);
  });

  test("can be read from git, so that a branch cannot excuse itself", () => {
    write("rules.yaml", "policy: {accept: [{fingerprint: 12345e6789, reason: Gone}]}");
    git("add", "rules.yaml");
    git("commit", "--quiet", "--no-gpg-sign", "--message", "Add a policy");
    write("rules.yaml", "policy: {severities: {constraint-tightened: info}}");
    expect(inFolder("--config ../rules.yaml").status).toBe(0);
    expect(inFolder("--config HEAD:rules.yaml")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("no change here matches: 12345e6789"),
    });
  });

  test.each([
    [
      "policy:\n  unstable: [alpha]\n  exlude: []",
      "line 3: policy.exlude is unknown. The valid keys are severities, exclude,",
    ],
    ["\npolcy: {}", 'line 2: "polcy" is unknown. The valid keys are repository, documents, prefix, policy, run'],
    ["policy:\n  accept:\n\n    - fingerprint: 3f9a1c0b7e", "line 4: policy.accept[0] needs a reason"],
    ["policy:\n  exclude:\n    - **/debug", "line 3: Invalid YAML"],
    ["# Ours\rpolicy:\r  exlude: []", "line 3: policy.exlude is unknown"],
    ["policy:\n\texclude: []", "line 2: Invalid YAML"],
  ])("gets its line when it is wrong: %j", (text, message) => {
    write("specyard.yaml", text);
    expect(inFolder("")).toMatchObject({ status: 2, stderr: expect.stringContaining(`../specyard.yaml, ${message}`) });
  });
});
