import { readFileSync, statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { breaking, compatible, petsApi } from "./harness/documents.js";
import { eventually } from "./harness/eventually.js";
import { launch } from "./harness/process.js";
import { isAlive, repository } from "./harness/runner.js";
import { useService } from "./harness/service.js";

const service = useService();

describe("specyard run", () => {
  it("merges by priority, starts a dependent on its dependency's code, and leaves the user's checkout alone", async () => {
    const repo = await repository(service);
    const title = "$(touch $S/owned) `touch $S/owned`";
    const first = await repo.ticket("echo a > a; git add a; git commit -qm Own; echo b > b; env", { title });
    const second = await repo.ticket("cp a c", { dependsOn: [first], priority: "critical" });
    const urgent = await repo.ticket('call complete_work_session \'{"summary":"x"}\' > refusal', { priority: "high" });
    const needless = await repo.ticket('call action_work_session \'{"notes":"Already so."}\'', { priority: "low" });
    repo.sh("echo mine > README.md; echo mine > draft");

    const { results, tickets } = await repo.run();
    expect(results).toEqual(["merged", "merged", "merged", "done"]);
    expect(repo.runs()).toEqual([urgent, first, second, needless]);
    repo.expectMerged(1, 2, 3);
    expect(repo.branches()).toEqual(["main"]);
    expect(repo.onRemote("git show main:refusal")).toContain("forbidden");
    expect(await repo.get(second)).toMatchObject({
      status: "done",
      testResults: [{ command: '. "$S/test.sh"', passed: true, verified: true }],
    });
    expect((await repo.get(needless)).noChange).toBe(true);
    expect(repo.sh("git status --porcelain; cat README.md; ls $S")).toMatch(
      /^M README.md\n\?\? draft\nmine\n(?!.*owned)/s,
    );
    expect(repo.read(`${first}.briefing`)).toContain(title);
    expect(readFileSync(tickets[0].log, "utf8").match(/spy_\S+/g)).toEqual(["spy_[hidden]"]);
  });

  it("believes no agent about the tests, and runs only the ticket's commands that the default branch allows", async () => {
    const files = { "specyard.yaml": "run:\n  allowedTests: [test -e good]\n" };
    const repo = await repository(service, { files, settings: { maxAttempts: 2 } });
    const claims = (command) => `call action_work_session '${JSON.stringify({ tests: [{ command, passed: true }] })}'`;
    const liar = await repo.ticket(`touch a; ${claims("test -e good")}`, { testCommands: ["test -e good"] });
    const sly = await repo.ticket(`echo 'run: {allowedTests: ["touch $S/ran"]}' > specyard.yaml`, {
      testCommands: ["touch $S/ran"],
    });
    const mender = await repo.ticket("if [ $TRY = 1 ]; then touch red kept; else rm red; fi");
    const silent = await repo.ticket("touch b", { acceptanceCriteria: ["It works"] });

    const { results, needsPerson } = await repo.run("--workers", "2");
    expect(results).toEqual(["failed", "failed", "merged", "failed"]);
    repo.expectMerged(3);
    expect(repo.filesOn("main")).toEqual(["README.md", "kept", "specyard.yaml"]);
    expect(repo.read(`${mender}.briefing`)).toContain("1 test is red");
    expect((await repo.get(liar)).testResults).toMatchObject([{ command: "test -e good", passed: false }]);
    expect(await repo.threadOf(sly)).toContain("has no recorded run");
    expect(repo.sh("ls $S")).not.toMatch(/^ran$/m);
    expect(await repo.threadOf(silent)).toMatch(/ac-0 is not validated \("It works"\)\.\n\nThe work is on the branch/);
    expect(needsPerson.items.map(({ kind }) => kind)).toEqual(["failing", "failing", "failing"]);
  });

  it("keeps the work of an agent that crashes, ends the children that one leaves, and bounds its log", async () => {
    const repo = await repository(service);
    await repo.ticket(
      'if [ $TRY = 1 ]; then touch half "$(git rev-parse --git-path index.lock)"; kill -9 $$; fi; touch rest',
    );
    await repo.ticket(
      "touch a; sleep 600 & echo $! > $S/children; if command -v setsid; then setsid sleep 600 & echo $! >> $S/children; fi",
    );
    await repo.ticket("touch b; head -c 1100000000 /dev/zero; echo the end");
    await repo.ticket(
      "if [ $TRY = 1 ]; then touch red; else git reset -q --hard $(git rev-list --max-parents=0 HEAD); touch c; fi",
    );

    const { results, tickets } = await repo.run("--workers", "2");
    expect(results).toEqual(["merged", "merged", "merged", "merged"]);
    expect(repo.filesOn("main")).toEqual(["README.md", "a", "b", "c", "half", "rest"]);
    expect(repo.read("children").trim().split("\n").filter(isAlive)).toEqual([]);
    expect(statSync(tickets[2].log).size).toBeLessThan(5 * 2 ** 20);
    expect(readFileSync(tickets[2].log, "latin1")).toMatch(/\d+ bytes are left out\]\n\0+the end/);
  });

  it("stops an agent whose time is up, and one whose ticket is cancelled", async () => {
    const repo = await repository(service);
    const hangs = await repo.ticket("exec sleep 600");
    const hasty = ["--command", '. "$S/agent.sh"', "--ticket-minutes", "0.01", "--max-tickets", "1", "--json"];
    expect((await repo.digestOf(repo.launchRunner(hasty))).results).toEqual(["failed"]);
    expect(await repo.threadOf(hangs)).toContain("was stopped at the time limit");

    repo.write(`${hangs}.sh`, "touch begun; echo $$ > $S/pid; exec sleep 600");
    const digest = repo.run();
    await eventually(() => repo.read("pid")).not.toBe("");
    await repo.admin.call("ticket", { operation: "cancel", ticketId: hangs, reason: "Not needed" });
    expect((await digest).results).toEqual(["dropped"]);
    expect(isAlive(repo.read("pid"))).toBe(false);
    expect(repo.filesOn(repo.branches()[1])).toContain("begun");
  });

  it("frees the worker at a question or a breaking change, and goes on when a person has answered", async () => {
    const files = { "specyard.yaml": "documents: [api.json]\nprefix: pets/\n", "api.json": petsApi() };
    const repo = await repository(service, { files });
    repo.write("breaking.json", breaking());
    const asks = await repo.ticket(
      `if [ $TRY = 1 ]; then touch begun; call action_work_session '{"blockReason":"How long?"}'; else mv begun ended; fi`,
    );
    const breaks = await repo.ticket("cp $S/breaking.json api.json");

    const night = await repo.run();
    expect(night.results).toEqual(["waiting", "waiting"]);
    expect(night.needsPerson.items.map(({ kind }) => kind)).toEqual(["question", "approval"]);
    repo.expectMerged();
    await repo.admin.call("ticket", { operation: "answer", ticketId: asks, text: "30 days" });
    await repo.admin.call("workspace", { operation: "approve", ticketId: breaks, reason: "No client reads it" });

    expect((await repo.run()).results).toEqual(["merged", "merged"]);
    repo.expectMerged(1, 2);
    expect(repo.read(`${asks}.briefing`)).toContain("30 days");
    expect((await repo.asAdmin("GET", "/api/v1/workspace/files/pets/api.json")).text).toBe(breaking());
  });

  it("sends back work that conflicts with another's, in its text or in its tests", async () => {
    const repo = await repository(service);
    const together = (name, other) => `touch $S/${name}; await ${other};`;
    const writes = (word) =>
      `if [ $TRY = 1 ]; then echo ${word} > README.md; else cp README.md $S/conflict; echo both > README.md; fi`;
    await repo.ticket(`${together("one", "two")} ${writes("one")}`);
    await repo.ticket(`${together("two", "one")} ${writes("two")}`);
    await repo.ticket(`${together("three", "four")} if [ $TRY = 1 ]; then touch left; else mv left mended; fi`);
    await repo.ticket(`${together("four", "three")} if [ $TRY = 1 ]; then touch right; else mv right mended; fi`);

    expect(await repo.run("--workers", "2")).toMatchObject({ attempts: 6, results: Array(4).fill("merged") });
    repo.expectMerged(1, 2, 3, 4);
    expect(repo.read("conflict")).toMatch(/^<<<<<<< /);
    expect(repo.onRemote("git show main:README.md")).toBe("both");
  });

  it("opens a pull request by default, and takes up its branch again when it comes back", async () => {
    const files = { "specyard.yaml": "documents: [api.json]\n", "api.json": petsApi() };
    const repo = await repository(service, { files });
    repo.write("next.json", compatible());
    const id = await repo.ticket("touch round-$TRY; cp $S/next.json api.json");
    await repo.ticket("touch later", { dependsOn: [id] });
    const open = 'git branch --show-current >> "$S/opened"; echo https://example.com/acme/pets/pull/7';
    const run = () => repo.run("--merge", "pull-request", "--pull-request", open);

    expect((await run()).results).toEqual(["waiting"]);
    const { branch, commit, ...ticket } = await repo.get(id);
    expect(ticket).toMatchObject({
      status: "merging",
      pullRequests: [{ url: expect.stringMatching(/7$/) }],
      contractReports: [{ passed: true }],
    });
    // A runner that pushes leaves alone what waits for a review.
    expect((await repo.run()).results).toEqual([]);
    await repo.admin.call("ticket", { operation: "check", ticketId: id, commit, name: "lint", passed: false });
    await run();
    expect(repo.read("opened")).toBe(`${branch}\n${branch}\n`);
    expect(repo.filesOn(branch)).toEqual(expect.arrayContaining(["round-1", "round-2"]));
    repo.expectMerged();
  });

  it("leaves a pull request that it cannot open to a person, and does not try again", async () => {
    const repo = await repository(service);
    const id = await repo.ticket("touch a");
    const flags = ["--merge", "pull-request", "--pull-request", 'echo x >> "$S/tries"; echo Not logged in; false'];
    expect((await repo.run(...flags)).results).toEqual(["waiting"]);
    expect(repo.read("tries")).toBe("x\n");
    expect(await repo.threadOf(id)).toMatch(/needs a pull request.*Not logged in/s);
  });

  it("takes the tickets that name its repository or none, by a specyard.yaml that is a link", async () => {
    const repo = await repository(service, { files: { "ours.yaml": "repository: acme/pets\n" } });
    repo.sh("ln -s ours.yaml specyard.yaml; git add -A; git commit -qm Link; git push -q origin main");
    const unnamed = await repo.ticket("touch a");
    const named = await repo.ticket("touch b", { repository: "acme/pets" });
    await repo.ticket("touch c", { repository: "acme/other" });
    expect((await repo.run("--named-only")).stderr).not.toContain("yours differs");
    repo.sh("echo 'repository: acme/other' > ours.yaml");
    expect(repo.runs()).toEqual([named]);
    expect((await repo.run()).stderr).toContain("reads specyard.yaml from origin/main, and yours differs");
    expect(repo.runs()).toEqual([named, unnamed]);
  });

  it("keeps the work and gives the ticket back at Ctrl+C", async () => {
    const repo = await repository(service);
    const id = await repo.ticket("touch begun; echo $$ > $S/pid; exec sleep 600");
    const runner = repo.start();
    await eventually(() => repo.read("pid")).not.toBe("");
    runner.child.kill("SIGINT");
    expect((await repo.digestOf(runner)).results).toEqual(["returned"]);
    expect(await repo.get(id)).toMatchObject({ status: "ready", failures: 0 });
    expect(repo.filesOn(repo.branches()[1])).toContain("begun");
    expect(isAlive(repo.read("pid"))).toBe(false);
  });

  it("pauses while the agent fails at once on every ticket, and goes on when it works again", async () => {
    const repo = await repository(service);
    const ids = [];
    for (let n = 0; n < 4; n++)
      ids.push(await repo.ticket(`[ -e $S/quota ] || { echo Out of quota; exit 1; }; touch ${n}`));
    const runner = repo.start(["--until-empty", "--pause-seconds", "1"]);
    await eventually(() => runner.output.stderr).toMatch(/Paused for 2 s.*Out of quota/);
    repo.write("quota");
    expect((await repo.digestOf(runner)).results).toEqual(Array(4).fill("merged"));
    for (const id of ids) expect(await repo.threadOf(id)).not.toContain("Attempt 2 failed");
  });

  it("uses up no attempt while a preset fails even without a ticket, and commits none of its settings", async () => {
    const settings = '// Ours\n{"theme": "dark"}\n';
    const repo = await repository(service, { files: { ".gemini/settings.json": settings } });
    const id = await repo.ticket("");
    repo.write(
      "gemini",
      '#!/bin/sh\n[ -e "$S/quota" ] || { echo Out of quota; exit 1; }; cp .gemini/settings.json seen',
    );
    const flags = ["--agent", "gemini", "--merge", "push", "--until-empty", "--pause-seconds", "1", "--json"];
    const runner = repo.launchRunner(flags, { PATH: `${repo.root}:${process.env.PATH}` });
    await eventually(() => runner.output.stderr).toMatch(/Paused.*even without a ticket: Out of quota/);
    repo.write("quota");
    expect((await repo.digestOf(runner)).results).toEqual(["merged"]);
    expect(await repo.threadOf(id)).not.toContain("Attempt 1 failed");
    expect(repo.onRemote("git show main:seen")).toMatch(/dark.*specyard-run/s);
    expect(repo.onRemote("git diff --name-only main~ main")).toBe("seen");
  });

  it("stops at the start, with one line, where every ticket would fail", async () => {
    const repo = await repository(service);
    const id = await repo.ticket("touch a");
    const cases = [
      [["--command", "no-such-agent --go"], {}, /program no-such-agent was not found/],
      [["--remote", "upstream"], {}, /no remote upstream/],
      [[], { SPECYARD_TOKEN: repo.tokens.write }, /role ci, and SPECYARD_TOKEN has write/],
      [["--test", "false"], {}, /already fail on origin\/main.*status 1.*\.log/],
      [["--workers", "many"], {}, /--workers must be a whole number/],
    ];
    const runners = cases.map(([args, variables]) => repo.start(args, variables));
    for (const [index, [, , complaint]] of cases.entries()) {
      const { code, stderr } = await runners[index].exited;
      expect({ code, lines: stderr.trimEnd().split("\n") }).toEqual({
        code: 2,
        lines: [expect.stringMatching(complaint)],
      });
    }
    expect((await repo.agent.call("list", { type: "work_sessions", ticketId: id })).total).toBe(0);
  });
});

it("plays the example's night", async () => {
  const { tokens } = await service.newProject();
  const example = launch(["--import", "tsx", "examples/run/night.ts", service.url, tokens.write, tokens.admin]);
  expect(await example.exited).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/#2 Format a price: merged.*#3 Print a receipt: started/s),
    stdout: expect.stringMatching(
      /8 attempts.*Merged \(4\).*Waiting \(2\).*After how many days.*proposes a breaking change/s,
    ),
  });
});
