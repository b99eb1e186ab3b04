import { once } from "node:events";
import { createServer, request } from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { folderWith, shell } from "./harness/command.js";
import { ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();

async function projectWith(files, url = service.url) {
  const { agent, tokens } = await service.newProject();
  const cli = shell({ SPECYARD_URL: url, SPECYARD_TOKEN: tokens.write }, await folderWith(files));
  const list = async (type) => (await agent.call("list", { type })).items;
  return { agent, cli, list };
}

it("makes a plan file ready for work", async () => {
  const epics = [
    { title: "Routes", description: "HTTP", tickets: [ticket("login", { dependsOn: ["jwt"] })] },
    { title: "Tokens", description: "JWTs", tickets: [ticket("jwt", { priority: "high" })] },
  ];
  const plan = { title: "Sign-in", description: "Passwords", tags: ["auth"], goals: ["Safe"], epics };
  const { cli, list } = await projectWith({ "plan.yaml": stringify(plan) });
  expect(await cli.text("import", "plan.yaml", "--ready")).toMatch(/2 epics and 2 tickets.*It is ready/s);
  expect(await list("specifications")).toMatchObject([{ title: "Sign-in", tags: ["auth"], goals: ["Safe"] }]);
  const [login, jwt] = await list("tickets");
  expect([login, jwt]).toMatchObject([
    { key: "login", status: "pending", dependsOn: [jwt.id] },
    { key: "jwt", status: "ready", priority: "high" },
  ]);
});

it("reads a Task Master file, says what it left out, and exits 1 when the gate fails", async () => {
  const tasks = [
    { id: 1, title: "Set up", status: "done" },
    { id: 2, title: "Store", description: "A store", dependencies: [1], subtasks: [{ id: 1, title: "Schema" }] },
  ];
  const { cli, list } = await projectWith({ "tasks.json": { master: { tasks } } });
  const { code, stdout } = await cli.run("import", "tasks.json", "--ready");
  expect(code).toBe(1);
  expect(stdout).toMatch(/Not carried over:\n {2}1 done or cancelled task.*no acceptance criteria.*in planning/s);
  expect(await list("tickets")).toMatchObject([{ key: "2", implementation: { steps: [{ title: "Schema" }] } }]);
});

it("writes nothing of a plan whose last ticket is wrong", async () => {
  const tickets = Array.from({ length: 1200 }, (_, n) => ({ key: `t${n}`, title: "T", dependsOn: [`t${n + 1}`] }));
  const { cli, list } = await projectWith({ "plan.json": { epics: [{ title: "All", tickets }] } });
  expect(await cli.error("import", "plan.json")).toMatch(/plan.json: epics\[0\].tickets\[1199\] depends on "t1200"/);
  expect(await cli.error("import", "gone.yaml")).toMatch(/Cannot read gone.yaml: no such file/);
  expect(await list("specifications")).toEqual([]);
});

it("sends a large plan in parts, and finishes it after the answer to one was lost", async () => {
  let parts = 0;
  const proxy = createServer(async (incoming, outgoing) => {
    const body = Buffer.concat(await incoming.toArray());
    const { method, headers } = incoming;
    const [answer] = await once(request(service.url + incoming.url, { method, headers }).end(body), "response");
    if (body.includes("import_plan") && ++parts === 1) answer.resume().once("end", () => outgoing.destroy());
    else answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => void proxy.close());

  // Each waits for the next, so also for one of a later part.
  const chain = Array.from({ length: 1100 }, (_, n) => ({ key: `t${n}`, title: `T${n}`, dependsOn: [`t${n + 1}`] }));
  const epics = [
    { title: "First", tickets: chain },
    { title: "Empty" },
    { title: "Last", tickets: [{ key: "t1100", title: "End" }] },
  ];
  const { agent, cli, list } = await projectWith({ "big.json": { epics } }, `http://127.0.0.1:${proxy.address().port}`);
  expect(await cli.error("import", "big.json")).toMatch(/stopped part of the way.*Run the same command again/);
  expect(await list("specifications")).toMatchObject([{ status: "planning", ticketCount: 999 }]);

  const { specificationId } = await cli.json("import", "big.json");
  expect(await list("specifications")).toMatchObject([{ id: specificationId, title: "big", tags: [] }]);
  expect((await list("epics")).map(({ ticketCount }) => ticketCount)).toEqual([1100, 0, 1]);
  expect((await agent.call("get_critical_path", { specificationId })).length).toBe(1101);
});
