import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { describe, expect, it, onTestFinished } from "vitest";
import { newProject } from "../harness/client.js";
import { eventually } from "../harness/eventually.js";
import { isAlive, repository } from "../harness/runner.js";
import { startInProcess, useService } from "../harness/service.js";
import { freshEnvironment } from "../harness/storage.js";

const service = useService();
const SHORT_LEASE = ["--lease-seconds", "3"];

/** Stands before the server, and never answers the first call that matches. `after` lets the server have it first. */
async function holdingUp(repo, pattern, when) {
  const proxy = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = method === "GET" ? undefined : await text(request);
    const isIt = repo.read("stalled") === "" && pattern.test(`${url} ${body}`);
    if (isIt && when === "before") return repo.write("stalled", "x");
    const answer = await fetch(service.url + url, {
      method,
      body,
      headers: { authorization: headers.authorization, "content-type": "application/json" },
    });
    if (isIt) return repo.write("stalled", "x");
    response.writeHead(answer.status).end(await answer.text());
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => void proxy.close().closeAllConnections());
  return { SPECYARD_URL: `http://127.0.0.1:${proxy.address().port}` };
}

const atCall = (pattern, when) => (repo) => holdingUp(repo, pattern, when);
const inScript = (name) => (repo) => repo.write(`stall-${name}`, "x");
const inHook = (hook, ref) => (repo) => {
  repo.write(
    `remote.git/hooks/${hook}`,
    `#!/bin/sh\n. "$S/lib.sh"; if grep -q refs/heads/${ref}; then stall hook; fi\n`,
  );
  repo.write("stall-hook", "x");
};

/** Where the runner is killed, and how many times the agent has then run by the end. */
const STEPS = [
  ["after the claim", atCall(/start_work_session/, "after"), 1],
  ["before the agent starts", atCall(/work-sessions\/token/, "after"), 1],
  ["while the agent works", inScript("agent"), 2],
  ["after the branch is pushed", inHook("post-receive", "specyard"), 2],
  ["during the tests", inScript("second-test"), 2],
  ["before the completion", atCall(/complete_work_session/, "before"), 2],
  ["after the completion", atCall(/complete_work_session/, "after"), 1],
  ["during the merge's push", inHook("pre-receive", "main"), 1],
  ["after the merge's push", inHook("post-receive", "main"), 1],
  ["after the merge is reported", atCall(/"merged"/, "after"), 1],
];

describe("a runner that is killed", () => {
  it.each(STEPS)("%s loses no work, and two that follow merge it once", async (step, arrange, runs) => {
    const repo = await repository(service);
    // With a commit of its own, so that the merge is a squash and cannot be seen by ancestry.
    const id = await repo.ticket(`echo $$ > $S/pid; git commit -q --allow-empty -m Own; touch work-$TRY; stall agent
      mv $S/stall-second-test $S/stall-test 2>/dev/null || true`);
    const doomed = repo.start(step === "after the claim" ? SHORT_LEASE : [], await arrange(repo));
    await eventually(() => repo.read("stalled")).toBe("x");
    doomed.child.kill("SIGKILL");
    await once(doomed.child, "exit");
    if (repo.read("pid")) await eventually(() => isAlive(repo.read("pid"))).toBe(false);

    const followers = [1, 2].map(() => repo.start(["--until-empty", "--lease-seconds", "30"]));
    repo.write("go");
    await Promise.all(followers.map(repo.digestOf));
    repo.expectMerged(1);
    expect(repo.filesOn("main")).toEqual(["README.md", "work-1", "work-2"].slice(0, runs + 1));
    expect(await repo.get(id)).toMatchObject({ status: "done", failures: 0 });
  });

  it("on one machine has its submission merged, and its claim taken over, from another", async () => {
    const repo = await repository(service);
    await repo.ticket("touch a; await begun");
    await repo.ticket("if [ $TRY = 1 ]; then touch $S/begun; await never; fi; touch b");
    const doomed = repo.start(
      ["--workers", "2", ...SHORT_LEASE],
      await holdingUp(repo, /complete_work_session/, "after"),
    );
    await eventually(() => repo.read("stalled")).toBe("x");
    await doomed.stop();
    repo.sh("git clone -q remote.git other", repo.root);
    const digest = await repo.digestOf(repo.start(["--until-empty"], { cwd: `${repo.root}/other` }));
    expect(digest).toMatchObject({ attempts: 1, results: ["merged", "merged"] });
    expect(repo.filesOn("main")).toEqual(["README.md", "a", "b"]);
  });
});

describe("a runner", () => {
  it("shares a project with another, and each ticket is worked and merged once", async () => {
    const repo = await repository(service);
    const ids = [];
    for (let n = 0; n < 8; n++) ids.push(await repo.ticket(`touch ${n}`, { dependsOn: n > 5 ? [ids[n - 6]] : [] }));
    repo.sh("git clone -q remote.git other", repo.root);
    const runners = [repo.clone, `${repo.root}/other`].map((cwd) =>
      repo.start(["--until-empty", "--workers", "2"], { cwd }),
    );
    await Promise.all(runners.map(repo.digestOf));
    expect(repo.runs().sort()).toEqual(ids.sort());
    repo.expectMerged(1, 2, 3, 4, 5, 6, 7, 8);
  });

  it("rides out a restart of the server that outlasts its lease", async () => {
    const environment = await freshEnvironment();
    let server = await startInProcess(environment);
    onTestFinished(() => server.close());
    const { url } = server;
    const repo = await repository({ url, newProject: () => newProject(url) });
    await repo.ticket("touch a; echo x > $S/begun; await go");
    const runner = repo.start(["--until-empty", ...SHORT_LEASE]);
    await eventually(() => repo.read("begun")).not.toBe("");
    await server.close();
    const lapsesAt = Date.now() + 3000;
    repo.write("go");
    await eventually(() => Date.now() > lapsesAt && runner.output.stderr).toMatch(/Waiting for the server/);
    server = await startInProcess({ ...environment, PORT: new URL(url).port });
    expect(await repo.digestOf(runner)).toMatchObject({ attempts: 1, results: ["merged"] });
    repo.expectMerged(1);
  });

  it("does not merge a ticket that is cancelled while its merge is tested", async () => {
    const repo = await repository(service);
    const id = await repo.ticket("touch a");
    const doomed = repo.start([], await holdingUp(repo, /complete_work_session/, "after"));
    await eventually(() => repo.read("stalled")).toBe("x");
    await doomed.stop();
    repo.sh(
      "rm $S/stalled; git clone -q remote.git other; cd other; touch b; git add b; git commit -qm B; git push -q",
      repo.root,
    );
    repo.write("stall-merge", "x");
    const digest = repo.run("--test", '. "$S/lib.sh"; if [ -e a ]; then stall merge; fi');
    await eventually(() => repo.read("stalled")).toBe("x");
    await repo.admin.call("ticket", { operation: "cancel", ticketId: id, reason: "Not needed" });
    repo.write("go");
    expect((await digest).results).toEqual(["dropped"]);
    expect(repo.filesOn("main")).toEqual(["README.md", "b"]);
  });

  it("blames no ticket when someone breaks the default branch", async () => {
    const repo = await repository(service);
    const id = await repo.ticket(
      "touch a; (git clone -q $S/remote.git $S/other; cd $S/other; touch red; git add red; git commit -qm Red; git push -q)",
    );
    const digest = await repo.run("--max-tickets", "1");
    expect(digest).toMatchObject({ results: ["returned"], stderr: expect.stringMatching(/Paused.*already fail/) });
    expect(await repo.get(id)).toMatchObject({ status: "ready", failures: 0 });
  });

  it("ends when the default branch is protected, and never takes it for a ticket's branch", async () => {
    const repo = await repository(service);
    const ticketId = await repo.ticket("touch red");
    const commit = "a".repeat(40);
    await repo.agent.call("start_work_session", { ticketId });
    await repo.agent.call("complete_work_session", {
      ticketId,
      summary: "x",
      branch: "main",
      commit,
      awaitMerge: true,
    });
    await repo.admin.call("ticket", { operation: "check", ticketId, commit, name: "ci", passed: false });
    expect((await repo.run("--max-tickets", "1")).results).toEqual(["failed"]);
    repo.expectMerged();

    repo.write(`${ticketId}.sh`, "mv red green");
    repo.write(
      "remote.git/hooks/pre-receive",
      "#!/bin/sh\nif grep -q refs/heads/main; then echo Protected; exit 1; fi\n",
    );
    const { code, stdout } = await repo.start().exited;
    expect([code, JSON.parse(stdout).reason]).toEqual([2, expect.stringMatching(/Protected.*--merge pull-request/s)]);
    expect((await repo.get(ticketId)).status).toBe("merging");
  });
});
