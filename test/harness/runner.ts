import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { folderWith } from "./command.js";
import { CLI, launch } from "./process.js";

/** A zombie has ended too, and in a container nothing may reap it. */
export function isAlive(pid) {
  try {
    process.kill(Number(pid), 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${Number(pid)}/stat`, "utf8"));
  } catch {
    return false;
  }
}

const FILES = {
  "call.mjs": `const { SPECYARD_URL, SPECYARD_TOKEN, SPECYARD_TICKET_ID: ticketId } = process.env;
    const [tool, args] = process.argv.slice(2);
    const headers = { authorization: "Bearer " + SPECYARD_TOKEN, "content-type": "application/json" };
    const body = JSON.stringify({ ticketId, ...JSON.parse(args) });
    console.log(await (await fetch(SPECYARD_URL + "/api/v1/tools/" + tool, { method: "POST", headers, body })).text());`,
  // What an agent's script, a test command or a hook can use. `stall` waits once, where a test has asked for it.
  "lib.sh": `call() { "$NODE" "$S/call.mjs" "$@"; }
    await() { until [ -e "$S/$1" ] || [ ! -d "$S" ]; do sleep 0.1; done; }
    stall() { if mv "$S/stall-$1" "$S/stalled" 2>/dev/null; then await go; fi; }`,
  // Runs the script that is its ticket's own. TRY counts its runs.
  "agent.sh": `. "$S/lib.sh"
    echo "$SPECYARD_TICKET_ID" >> "$S/runs"
    TRY=$(grep -c "$SPECYARD_TICKET_ID" "$S/runs")
    cat > "$S/$SPECYARD_TICKET_ID.briefing"
    . "$S/$SPECYARD_TICKET_ID.sh"`,
  // Fails for a file named red, and for left beside right. It notes each tree that has passed.
  "test.sh": `. "$S/lib.sh"
    stall test
    if [ -e red ] || { [ -e left ] && [ -e right ]; }; then echo "1 test is red"; exit 1; fi
    git rev-parse "HEAD^{tree}" >> "$S/tested"`,
  gitconfig: "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n",
};

/** A project, a remote that refuses any push by force, and a clone of it in which to start runners. */
export async function repository(service, { files = {}, settings } = {}) {
  const project = await service.newProject(settings);
  const seed = Object.entries({ "README.md": "Hello\n", ...files }).map(([path, text]) => [`clone/${path}`, text]);
  const root = await folderWith({ ...FILES, ...Object.fromEntries(seed) });
  const clone = join(root, "clone");
  const remote = join(root, "remote.git");
  const { token } = (await project.asAdmin("POST", "/api/v1/tokens", { name: "runner", role: "ci" })).body;
  const environment = {
    PATH: process.env.PATH,
    HOME: root,
    S: root,
    NODE: process.execPath,
    GIT_CONFIG_GLOBAL: join(root, "gitconfig"),
    GIT_CONFIG_NOSYSTEM: "1",
    SPECYARD_URL: service.url,
    SPECYARD_TOKEN: token,
  };
  const sh = (script, cwd = clone) =>
    execFileSync("sh", ["-ec", script], { cwd, env: environment, encoding: "utf8" }).trim();
  sh(`git init -q --bare --template= ../remote.git; git -C ../remote.git config receive.denyNonFastForwards true
    mkdir ../remote.git/hooks; git init -q --template=; git add -A; git commit -qm Start
    git remote add origin ../remote.git; git push -q origin main`);
  const read = (name) => (existsSync(join(root, name)) ? readFileSync(join(root, name), "utf8") : "");
  const write = (name, text = "") => writeFileSync(join(root, name), text, { mode: 0o755 });
  const onRemote = (script) => sh(script, remote);

  function launchRunner(args, { cwd = clone, ...variables } = {}) {
    const runner = launch([CLI, "run", ...args], { ...environment, ...variables }, cwd);
    onTestFinished(() => runner.stop());
    return runner;
  }
  const SCRIPTED = ["--command", '. "$S/agent.sh"', "--test", '. "$S/test.sh"', "--merge", "push", "--json"];
  const start = (args = [], variables?) => launchRunner([...SCRIPTED, ...args], variables);
  async function digestOf(runner) {
    const { code, stdout, stderr } = await runner.exited;
    expect(code, stdout + stderr).toBe(0);
    const digest = JSON.parse(stdout);
    return { ...digest, stderr, results: digest.tickets.map(({ result }) => result) };
  }

  return {
    ...project,
    root,
    clone,
    sh,
    onRemote,
    read,
    write,
    launchRunner,
    start,
    digestOf,
    run: (...args) => digestOf(start(["--until-empty", ...args])),
    /** Files a ticket whose agent runs this shell script. */
    async ticket(script, more = {}) {
      const { id } = (await project.agent.call("ticket", { operation: "create", title: "Work", ...more })).ticket;
      write(`${id}.sh`, script);
      return id;
    },
    get: (id) => project.agent.call("get", { type: "ticket", id }),
    threadOf: async (ticketId) =>
      (await project.agent.call("list", { type: "comments", ticketId })).items.map(({ text }) => text).join("\n"),
    runs: () => read("runs").split("\n").filter(Boolean),
    filesOn: (branch) => onRemote(`git ls-tree -r --name-only ${branch}`).split("\n"),
    branches: () => onRemote("git for-each-ref --format='%(refname:short)' refs/heads").split("\n"),
    /** Each of these tickets is on the default branch once, every commit there has passed, and the clone is as it was. */
    expectMerged(...numbers) {
      const trailers = onRemote("git log main --format=%B").match(/(?<=^Specyard-Ticket: #)\d+$/gm) ?? [];
      expect(trailers.map(Number).sort((a, b) => a - b)).toEqual(numbers);
      expect(read("tested").split("\n")).toEqual(
        expect.arrayContaining(onRemote("git log main --format=%T").split("\n")),
      );
      expect(sh("git branch --format='%(refname:short) %(subject)'; git worktree list | wc -l").split(/\s+/)).toEqual([
        "main",
        "Start",
        "1",
      ]);
    },
  };
}
