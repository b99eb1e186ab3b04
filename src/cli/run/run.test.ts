import { describe, expect, it } from "vitest";
import { parseRepositoryFile } from "../repository-file.js";
import { display } from "./display.js";
import { optionsInFlags, runOptions } from "./options.js";

const optionsOf = (flags, yaml = "", args = []) =>
  runOptions(optionsInFlags(flags, args), parseRepositoryFile(Buffer.from(yaml), "specyard.yaml"), {
    leaseSeconds: 60,
  });

describe("the runner's options", () => {
  const yaml =
    "repository: acme/web\nrun:\n  agent: codex\n  agentArgs: [--sandbox, workspace-write]\n  workers: 4\n  test: make\n";

  it("come from the flags, then specyard.yaml, then the defaults", () => {
    expect(optionsOf({ workers: "2", tags: ["a,b", "c"] }, yaml)).toMatchObject({
      agent: { preset: "codex", args: ["--sandbox", "workspace-write"] },
      workers: 2,
      test: "make",
      merge: "pull-request",
      leaseSeconds: 60,
      filter: { repository: "acme/web", tags: ["a", "b", "c"] },
    });
    expect(optionsOf({ agent: "claude" }, yaml).agent).toEqual({ preset: "claude", args: [] });
    expect(optionsOf({ command: "./go" }, yaml).agent).toEqual({ command: "./go" });
  });

  it.each([
    [{}, "", /Say what does the work/],
    [{ agent: "claude", command: "x" }, "", /not both/],
    [{ agent: "cursor" }, "", /--agent must be one of claude, codex, gemini/],
    [{ agent: "claude", namedOnly: true }, "", /--named-only needs this repository's name/],
    [{}, "run:\n  test: npm\u00a0test", /line 2: run.test has a no-break space/],
    [{ maxMinutes: "0" }, "", /--max-minutes must be a number/],
    [{}, "run:\n  agent: codex\n  until-empty: true", /line 3: run has no key "until-empty".*untilEmpty/],
    [{}, "run:\n  allowedTests: npm test", /line 2: run.allowedTests must be a list/],
  ])("refuse %j with %j", (flags, file, complaint) => {
    expect(() => optionsOf(flags, file)).toThrow(complaint);
  });
});

it("shows a line for each worker on a terminal, which a title cannot steer", () => {
  const written = [];
  const shown = display(2, { isTTY: true, write: (text) => written.push(text) });
  shown.working(2, { ticket: { id: "t", ticketNumber: 7, title: "Two\nlines \x1b[2J" }, step: "testing" });
  shown.close();
  expect(written[0].split("\n")).toEqual([
    expect.stringMatching(/worker 1 {2}idle$/),
    expect.stringMatching(/^worker 2 {2}#7 Two.*lines.*: testing \(\d+ s\)$/),
    "\x1b[?7h",
  ]);
  expect(written[0]).not.toContain("\x1b[2J");
  expect(written[1]).toContain("\x1b[2A");
});
