import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { breaking, compatible, petsApi, splitPetsApi } from "../harness/documents.js";
import { EVIDENCE, finish, readyPlan, statusOf, ticket } from "../harness/plans.js";
import { scratchFolder } from "../harness/storage.js";
import { button, confirm, lacks, pathOf, region, shows, submit, useBoard } from "./browser.js";

const { service, open } = useBoard();

test("the columns follow agents without a reload, through a lapsed lease and an outage", async () => {
  const { agent, tokens, configure } = await service.newProject();
  const { ids, specificationId } = await readyPlan(agent, [ticket("a"), ticket("b", { dependsOn: ["a"] })]);
  const page = await open(tokens.write, `/specifications/${specificationId}`);
  await shows(region(page, "Pending"), "Ticket b");
  await finish(agent, ids.a);
  await shows(region(page, "Ready"), "Ticket b");

  await agent.call("start_work_session", { ticketId: ids.b, agent: "worker-7" });
  await shows(region(page, "Active"), "worker-7");
  await configure({ leaseSeconds: 2 });
  await agent.call("action_work_session", { ticketId: ids.b, notes: "The last word" });
  await shows(region(page, "Ready"), "Ticket b");

  await configure({ leaseSeconds: 600 });
  await page.context().setOffline(true);
  await shows(page.locator("body"), "Reconnecting");
  await shows(region(page, "Done"), "Ticket a");
  await finish(agent, ids.b);
  await page.context().setOffline(false);
  await shows(region(page, "Done"), "Ticket b");
  await lacks(page.locator("body"), "Reconnecting");
});

test("a refused ticket keeps what was typed, and is added once it is mended", async () => {
  const { agent, tokens } = await service.newProject();
  const { specificationId, ids } = await readyPlan(agent, [ticket("a")]);
  const page = await open(tokens.write, `/specifications/${specificationId}`);
  await button(page, "Add ticket").click();
  const dialog = await submit(page, "Add ticket", { Title: "Log out", Description: "Ends it", "Depends on": "1, " });
  await shows(dialog.getByRole("alert"), "has no acceptance criteria");
  await confirm(page, "Add ticket", { "Acceptance criteria": "- No cookie\n\n 2. No cache ", Steps: "Add the route" });

  await region(page, "Pending").getByRole("link", { name: "Log out" }).click();
  await page.getByRole("combobox", { name: "Priority" }).selectOption("critical");
  expect(pathOf(page)).toBe("/tickets/2");
  await expect
    .poll(() => agent.call("get", { type: "ticket", id: "#2" }))
    .toMatchObject({
      ...{ title: "Log out", description: "Ends it", priority: "critical", dependsOn: [ids.a] },
      acceptanceCriteria: [{ description: "No cookie" }, { description: "No cache" }],
    });
});

test("the overview clears a block and releases a claim", async () => {
  const { agent, tokens } = await service.newProject();
  const { ids } = await readyPlan(agent, [ticket("a"), ticket("b")]);
  for (const ticketId of [ids.a, ids.b]) await agent.call("start_work_session", { ticketId, agent: "worker-7" });
  await agent.call("action_work_session", { ticketId: ids.a, blockReason: "No API key" });
  const page = await open(tokens.admin);
  await shows(region(page, "Needs you"), "No API key");

  await button(page, "Clear block").click();
  await confirm(page, "Clear block", { Note: "It is in the vault" });
  await button(page, "Release").click();
  await confirm(page, "Release");
  expect([await statusOf(agent, ids.a), await statusOf(agent, ids.b)]).toEqual(["ready", "ready"]);
  await shows(region(page, "Needs you"), "Nothing waits");
  await shows(region(page, "Recent activity"), "It is in the vault");
});

test("an approval covers the changes that the admin saw, and no later ones", async () => {
  const { agent, admin, tokens } = await service.newProject();
  await admin.call("workspace", { operation: "put", path: "api.json", content: petsApi() });
  const { ids } = await readyPlan(agent, [ticket("a", { contracts: [{ path: "api.json", role: "changes" }] })]);
  await agent.call("start_work_session", { ticketId: ids.a });
  const propose = (content) =>
    agent.call("workspace", { operation: "put", path: "api.json", content, ticketId: ids.a });
  await propose(breaking());
  const page = await open(tokens.admin, "/tickets/1");
  await button(page, "Approve…").click();

  await propose(petsApi({ type: "string" }));
  await shows(region(page, "Contract reports"), "type-changed");
  const dialog = await submit(page, "Approve", { "Why this is safe": "Nobody reads name" });
  await shows(dialog.getByRole("alert"), "has changed since");
  await shows(dialog, "property-removed");
  expect(await dialog.getByRole("textbox").inputValue()).toBe("Nobody reads name");

  await button(dialog, "Cancel").click();
  await button(page, "Decline…").click();
  await confirm(page, "Decline", { "What to do instead": "Keep the object" });
  await shows(page.getByRole("main"), "admin declined the breaking change: Keep the object");
  await propose(breaking());
  await button(page, "Approve…").click();
  await confirm(page, "Approve", { "Why this is safe": "No client is live" });
  await agent.call("complete_work_session", { ticketId: ids.a, ...EVIDENCE });
  await shows(region(page, "Contract reports"), "landed in revision 2");
  await shows(region(page, "Contract reports"), "No client is live");
});

test("a review is sent back, then approved and completed", async () => {
  const { agent, tokens } = await service.newProject();
  const { ids, specificationId } = await readyPlan(agent, [ticket("a"), ticket("b")]);
  await finish(agent, ids.a, { files: [{ path: "stray.ts", action: "created" }] });
  await finish(agent, ids.b);
  const page = await open(tokens.admin);
  await region(page, "Needs you").getByRole("link", { name: "Review" }).click();
  await shows(page.getByRole("main"), "Changed but not planned: stray.ts");

  await button(page, "Ask for changes").click();
  const dialog = await submit(page, "Send back", { "What must change": "Remove the stray file" });
  await shows(dialog.getByRole("alert"), "at least one ticket");
  await dialog.getByLabel("Ticket a").check();
  await confirm(page, "Send back");
  expect(await agent.call("get", { type: "ticket", id: ids.a })).toMatchObject({
    reviewNotes: ["Remove the stray file"],
  });
  expect(await statusOf(agent, ids.b)).toBe("done");

  await finish(agent, ids.a);
  await button(page, "Approve").click();
  await confirm(page, "Approve");
  await button(page, "Complete").click();
  await shows(page.getByRole("main"), "This specification is complete");
  expect((await agent.call("get", { type: "specification", id: specificationId })).status).toBe("completed");
});

test("feedback is resolved", async () => {
  const { agent, tokens } = await service.newProject();
  await agent.call("feedback", { operation: "submit", category: "question", summary: "Which region?" });
  const page = await open(tokens.write, "/feedback");
  await button(page, "Resolve").click();
  await shows(page.getByRole("main"), "No open feedback");
  await page.getByRole("link", { name: "Resolved" }).click();
  await shows(page.getByRole("main"), "Which region?");
});

/** A drop from the desktop, which only the browser's own protocol can make. It ends on an element not yet hovered. */
async function drop(page, paths) {
  const protocol = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  const drag = (type, x) => protocol.send("Input.dispatchDragEvent", { type, x, y: 400, data });
  await drag("dragEnter", 100);
  await drag("dragOver", 100);
  await drag("drop", 600);
}

test("documents are dropped or chosen, and two revisions are compared", async () => {
  const { tokens } = await service.newProject();
  const folder = join(await scratchFolder(), "api");
  await mkdir(join(folder, "schemas"), { recursive: true });
  for (const [path, content] of Object.entries({ ...splitPetsApi(), "README.md": "# Not: [a document" })) {
    await writeFile(join(folder, path), `\uFEFF${content}`);
  }
  const page = await open(tokens.write, "/workspace");
  await button(page, "Choose files").waitFor();
  await drop(page, [folder]);
  await shows(page.getByRole("dialog"), "Upload 3 files");
  await confirm(page, "Upload");
  await shows(region(page, "Documents"), "api/schemas/pet.json");

  const choose = (name, content) =>
    page
      .locator("input[type=file]")
      .setInputFiles({ name, mimeType: "application/json", buffer: Buffer.from(content) });
  await choose("wide.json", Buffer.from("\uFEFF{}", "utf16le"));
  await shows(page.getByRole("alert"), "wide.json is not UTF-8");
  await choose("broken.json", '{\n"a": }');
  await shows((await submit(page, "Upload")).getByRole("alert"), "line 2");
  await page.keyboard.press("Escape");
  for (const content of [compatible(), breaking()]) {
    await choose("openapi (1).json", content);
    await confirm(page, "Upload", { "Path of openapi (1).json": "api/openapi.json" });
  }

  await region(page, "History").getByRole("link", { name: "api/openapi.json" }).first().click();
  await page.getByLabel("From").selectOption("1");
  expect(pathOf(page)).toBe("/workspace/compare?path=api%2Fopenapi.json&from=1&to=3");
  const broken = page.getByRole("group").filter({ hasText: "Breaking · 1" });
  await shows(broken, "GET /pets/{id}");
  expect(Object.keys(JSON.parse(await broken.locator("pre").innerText()))).toEqual(["id"]);
  await page.getByLabel("To", { exact: true }).selectOption("2");
  await shows(page.getByRole("main"), "none breaking");
});
