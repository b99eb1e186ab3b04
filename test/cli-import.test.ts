import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { createServer, request } from "node:http";
import { join } from "node:path";
import MarkdownIt from "markdown-it";
import { expect, it, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { folderWith, shell } from "./harness/command.js";
import { ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";
import { bead, CHECKLIST, jsonLines, linked, SPEC_KIT } from "./harness/sources.js";

const service = useService();

async function projectWith(files, url = service.url) {
  const { agent, tokens } = await service.newProject();
  const folder = await folderWith(files);
  const cli = shell({ SPECYARD_URL: url, SPECYARD_TOKEN: tokens.write }, folder);
  const list = async (type) => (await agent.call("list", { type })).items;
  const save = (name, text) => writeFile(join(folder, name), text);
  return { agent, cli, list, folder, save };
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

it("lets the parts of an imported ticket lack what it lacked, and no more", async () => {
  const { cli } = await projectWith({ "plan.md": "- [ ] Bare\n- [ ] With a step\n  - [ ] Do it\n" });
  await cli.text("import", "plan.md", "--ready");
  expect(await cli.text("ticket", "split", "1", "A", "B")).toBe("Split into\n  #3  ready  A\n  #4  ready  B\n");
  const { code, stderr } = await cli.run("ticket", "split", "2", "C");
  expect([code, stderr.match(/has no .*/g)]).toEqual([1, ["has no steps."]]);
});

it("exits 1 when a plan file fails the gate, since a plan has a field for everything", async () => {
  const { cli } = await projectWith({ "plan.json": { epics: [{ title: "All", tickets: [{ title: "Bare" }] }] } });
  const { code, stdout } = await cli.run("import", "plan.json", "--ready");
  expect([code, stdout]).toEqual([1, expect.stringMatching(/no acceptance criteria.*in planning/s)]);
});

it("reads a Task Master file, says what it left out, and waives its gaps when asked again with --ready", async () => {
  const tasks = [
    { id: 1, title: "Set up", status: "done" },
    { id: 2, title: "Store", description: "A store", dependencies: [1], subtasks: [{ id: 1, title: "Schema" }] },
    { id: 3, title: "Later", status: "deferred" },
  ];
  const { agent, cli, list } = await projectWith({ "tasks.json": { master: { tasks } } });
  expect(await cli.text("import", "tasks.json")).toMatch(
    /Not carried over:\n {2}1 done or cancelled task.*no acceptance criteria.*in planning.*again with --ready/s,
  );
  const { specificationId, ...second } = await cli.json("import", "tasks.json", "--ready");
  expect(second).toMatchObject({ status: "ready", tickets: 0, alreadyImported: 2 });
  const [store, later] = await list("tickets");
  expect(store).toMatchObject({
    key: "2",
    status: "ready",
    acceptanceCriteria: [],
    implementation: { steps: [{ title: "Schema" }] },
  });
  expect(later).toMatchObject({ status: "pending", blockReason: expect.stringContaining("deferred") });
  const { waived } = await agent.call("action_planning_session", {
    specificationId,
    operation: { type: "get_planning_status" },
  });
  expect(waived).toContainEqual(
    expect.objectContaining({
      entityId: store.id,
      check: "missing-acceptance-criteria",
      waivedBecause: expect.stringContaining("tasks.json"),
    }),
  );
});

it("adds only what is new to a running plan, though the tasks were renumbered and the folder moved", async () => {
  const tasks = SPEC_KIT["specs/004-loans/tasks.md"];
  const edited = tasks
    .replaceAll("T006", "T007")
    .replace("- [ ] T007 [US1]", "- [ ] T006 Add fines\n$&")
    .replace("[ ] T003", "[x] T003");
  const copy = Object.entries({ ...SPEC_KIT, "specs/004-loans/tasks.md": edited }).map(([name, text]) => [
    `clone/${name}`,
    text,
  ]);
  const { agent, cli, list } = await projectWith({ ...SPEC_KIT, ...Object.fromEntries(copy) });
  const { specificationId } = await cli.json("import", "specs/004-loans", "--ready");
  const claim = await agent.call("start_work_session", {});
  expect(claim).toMatchObject({
    ticket: { key: "T002", source: { format: "spec-kit", id: "T002" } },
    blueprints: [{ title: "plan.md" }],
  });

  expect(await cli.json("import", "clone")).toMatchObject({
    specificationId,
    status: "in_progress",
    epics: 0,
    tickets: 1,
    notes: expect.arrayContaining([expect.stringContaining("The closing of 1 ticket in the source (#2)")]),
  });
  const [wire, fines] = (await list("tickets")).slice(-2);
  expect(fines).toMatchObject({ title: "Add fines", status: "pending", epicId: wire.epicId });
  expect(wire.dependsOn).toContain(fines.id);
  expect(await list("blueprints")).toHaveLength(2);
  expect(await cli.json("import", "clone", "--source", "a copy")).toMatchObject({ tickets: 5, status: "planning" });
});

it("does not take another file's task for one that it has", async () => {
  const { cli } = await projectWith({ "a/tasks.md": "- [ ] T001 One", "b/tasks.md": "- [ ] T001 Another" });
  const first = await cli.json("import", "a");
  const second = await cli.json("import", "b");
  expect([second.tickets, second.specificationId === first.specificationId]).toEqual([1, false]);
});

it("makes another specification of another plan with the same title and keys", async () => {
  const planOf = (title) => JSON.stringify({ epics: [{ title: "All", tickets: [{ key: "a", title }] }] });
  const { cli, list, save } = await projectWith({ "plan.json": planOf("One") });
  await cli.json("import", "plan.json");
  await save("plan.json", planOf("Another"));
  await cli.json("import", "plan.json");
  expect(await cli.json("import", "plan.json")).toMatchObject({ tickets: 0, alreadyImported: 1 });
  expect(await list("specifications")).toMatchObject([{ ticketCount: 1 }, { ticketCount: 1 }]);
});

it("keeps closed history, comments and blocks, and adds history later", async () => {
  const issues = [
    bead("b-1", { status: "closed" }),
    bead("b-2", {
      dependencies: [...linked("blocks", "b-1"), ...linked("discovered-from", "b-3")],
      comments: [{ author: "reviewer", text: "Soon" }],
    }),
    bead("b-3", { status: "blocked" }),
  ];
  const { agent, cli, list, save } = await projectWith({ "issues.jsonl": jsonLines(...issues) });
  await cli.json("import", "issues.jsonl", "--ready", "--keep-closed");
  await save("issues.jsonl", jsonLines(...issues, bead("b-4", { status: "closed", close_reason: "Duplicate" })));
  await cli.json("import", "issues.jsonl", "--keep-closed");
  const tickets = await list("tickets");
  expect(tickets.map(({ status }) => status)).toEqual(["done", "ready", "pending", "cancelled"]);
  expect(tickets[1]).toMatchObject({ dependsOn: [tickets[0].id], discoveredFrom: tickets[2].id });
  expect((await agent.call("start_work_session", {})).thread).toMatchObject([
    { author: "reviewer (imported)", text: "Soon" },
  ]);
});

it("writes a specification as a page in which users' text stays text, and which imports again", async () => {
  const hostile = "<img src=x> [a](https://example.com) ![b](c)\n\n# Heading\n```\n- [ ] Box";
  const { agent, cli, folder } = await projectWith({ "todo.md": CHECKLIST });
  await cli.json("import", "todo.md", "--keep-closed");
  await agent.call("ticket", {
    operation: "edit",
    ticketId: "#1",
    title: "Pack <b>*it*</b>",
    description: hostile,
    addCriteria: [hostile],
  });
  const page = await cli.text("export", "--format", "markdown");
  const html = new MarkdownIt({ html: true, linkify: true }).render(page);
  expect(html.match(/<(h\d|a|img|b|em)\b.*/g)).toEqual([
    "<h1>Moving house</h1>",
    "<h2>Packing</h2>",
    "<h2>On hold</h2>",
  ]);

  await cli.text("export", "moving house", "--format", "markdown", "--output", "page.md");
  expect((await readFile(join(folder, "page.md"), "utf8")).trim()).toBe(page.trim());
  const { plan } = await cli.json("import", "page.md", "--dry-run");
  expect(plan.epics.map(({ tickets }) => tickets.map(({ title }) => title))).toEqual([
    ["Pack <b>*it*</b>", "Pack the attic"],
    ["Paint the hall"],
  ]);
  expect(await cli.error("export", "other", "--format", "markdown")).toMatch(/no specification "other".*Moving house/);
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
  expect(await list("specifications")).toMatchObject([{ status: "planning", ticketCount: 997 }]);

  const { specificationId } = await cli.json("import", "big.json");
  expect(await list("specifications")).toMatchObject([{ id: specificationId, title: "big", tags: [] }]);
  expect((await list("epics")).map(({ ticketCount }) => ticketCount)).toEqual([1100, 0, 1]);
  expect((await agent.call("get_critical_path", { specificationId })).length).toBe(1101);
});
