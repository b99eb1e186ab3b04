import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { claimedChange } from "../harness/contracts.js";
import { breaking, compatible, petsApi } from "../harness/documents.js";
import {
  button,
  confirm,
  isAt,
  lacks,
  overflows,
  region,
  seriousFaults,
  shows,
  submit,
  useBoard,
  visit,
} from "./browser.js";
import { folderOf, shopApi, store } from "./shop-api.js";

const { service, open } = useBoard();

const link = (scope, name) => scope.getByRole("link", { name, exact: true });
const outcomeOn = (page) => page.locator("main .notice[role=status]");
const revision = (page, number) => region(page, "History").locator(".revision", { hasText: `r${number}` });

async function choose(page, name, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, name).click()]);
  await chooser.setFiles(files);
}

const chooseText = (page, name, content) =>
  choose(page, "Choose files", { name, mimeType: "text/plain", buffer: Buffer.from(content) });

/** A drop from the desktop, which only the browser's own protocol can make. It ends on an element not yet hovered. */
async function drop(page, paths) {
  const protocol = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  const drag = (type, x) => protocol.send("Input.dispatchDragEvent", { type, x, y: 400, data });
  await drag("dragEnter", 100);
  await drag("dragOver", 100);
  await drag("drop", 600);
}

async function withTwoVersions() {
  const project = await service.newProject();
  for (const version of [1, 2]) await store(project, shopApi(version));
  return project;
}

test("a second version of a six-file API shows its five breaks, by operation and at their lines", async () => {
  const { tokens } = await service.newProject();
  const page = await open(tokens.write, "/workspace");
  const main = page.getByRole("main");
  const withMark = Object.fromEntries(Object.entries(shopApi()).map(([path, text]) => [path, `\uFEFF${text}`]));
  await button(page, "Choose files").waitFor();
  await drop(page, [await folderOf("api", { ...withMark, "README.md": "# Not: [a document", ".git/x.json": "{}" })]);
  await shows(page.getByRole("dialog"), "Upload 6 files");
  await shows(page.getByRole("dialog"), "Left out: 2 files");
  await confirm(page, "Upload");
  await shows(region(page, "Documents"), "5 parts");

  await choose(page, "Choose a folder", await folderOf("api (1)", shopApi(2)));
  expect(await page.getByLabel("Into the folder").inputValue()).toBe("api/");
  await confirm(page, "Upload");
  for (const way of [link(revision(page, 2), "Changes"), link(page, "Compare revisions")]) {
    await link(page.getByRole("navigation", { name: "Project" }), "Workspace").click();
    await way.click();
    await shows(main, "5 breaking");
    const operations = await page.getByRole("group").first().locator(".operations").allInnerTexts();
    expect(operations.sort()).toEqual(["DELETE /customers", "GET /customers", "GET /orders", "POST /orders"]);
  }

  await button(page, "GET /orders").click();
  await lacks(main, "POST /orders");
  await expect.poll(() => page.locator(".change").count()).toBe(2);
  const retyped = page.locator(".change", { hasText: "type-changed" });
  await retyped.getByRole("button", { name: "api/schemas/order.yaml:" }).click();
  await shows(retyped.locator("[aria-current]"), "type: string");
  expect(await seriousFaults(page)).toEqual([]);
  await page.getByLabel("Filter by operation").fill("nothing");
  await shows(main, "No change reaches");
  await page.getByLabel("Filter by operation").fill("customers");
  const removed = page.locator(".change", { hasText: "email" });
  await removed.getByRole("button", { name: "api/schemas/customer.yaml:" }).click();
  await page.goto(await link(removed, "Open the file").getAttribute("href"));
  await shows(page.locator(".source [aria-current]"), "email");
});

test("a root file without its folder gets a warning, and its comparison does not pass it", async () => {
  const project = await service.newProject();
  const page = await open(project.tokens.write, "/workspace");
  for (const version of [1, 2]) {
    await choose(page, "Choose files", join(await folderOf("api", shopApi(version)), "openapi.yaml"));
    await confirm(page, "Upload");
    await shows(outcomeOn(page), `Revision ${version}`);
    await shows(outcomeOn(page), "Referenced, but missing: paths/");
  }
  await shows(region(page, "Documents"), "incomplete");
  await link(page, "See the changes").click();
  await shows(page.getByRole("main"), "Not compared in full");
  await lacks(page.getByRole("main"), "none breaking");

  await store(project, shopApi(1), "");
  await page.goBack();
  await chooseText(page, "openapi.yaml", shopApi(2)["openapi.yaml"]);
  await confirm(page, "Upload");
  await shows(outcomeOn(page), "Referenced, but not sent, so still as before: paths/customers.yaml");
});

test("a file that is no API document gets a warning, and one that cannot be read is refused", async () => {
  const project = await service.newProject();
  await store(project, { "pets.json": petsApi() });
  const page = await open(project.tokens.write, "/workspace");
  for (const [name, content] of [
    ["package.json", '{"name": "shop", "type": "module"}'],
    ["note.txt", "Ask about the refunds"],
  ]) {
    await chooseText(page, name, content);
    await confirm(page, "Upload");
    await shows(outcomeOn(page), `Not an API document, nor referenced by one: ${name}`);
    await shows(region(page, "Unused files"), name);
  }
  await button(page, "Undo…").click();
  await confirm(page, "Revert");
  await lacks(region(page, "Unused files"), "note.txt");

  await chooseText(page, "wide.json", Buffer.from("\uFEFF{}", "utf16le"));
  await shows(page.getByRole("alert"), "wide.json is not UTF-8");
  await chooseText(page, "broken.json", '{\n"a": }');
  await shows((await submit(page, "Upload")).getByRole("alert"), "line 2");
  await button(page, "Cancel").click();

  await chooseText(page, "pets (1).json", compatible());
  await page.getByLabel("Path").fill("api/pets.json");
  await store(project, { "pets.json": breaking() });
  const dialog = await submit(page, "Upload");
  await shows(dialog.getByRole("alert"), "changed while you had it open");
  await shows(dialog, "Replaces revision 5");
  await confirm(page, "Upload");
  await link(page, "See the changes").click();
  await shows(page.getByRole("main"), "none breaking");
});

test("a writer's upload that a gate refuses is explained in a person's words", async () => {
  const { tokens, configure, stored } = await claimedChange(service);
  const page = await open(tokens.write, "/workspace");
  await chooseText(page, "openapi.json", breaking());
  const alert = (await submit(page, "Upload")).getByRole("alert");
  await shows(alert, "breaks the clients of a guarded document");
  await shows(alert, '"name"');
  await lacks(alert, "ticketId");
  await configure({ mergeGate: true });
  await submit(page, "Upload");
  await shows(alert, "The merge gate is on");
  await lacks(alert, "ticketId");
  expect(await stored()).toBe(petsApi());
});

test("a comparison's address, and a proposal's once it lands, mean the same after another upload", async () => {
  const project = await claimedChange(service);
  const { propose, approve, complete, put, admin } = project;
  await put(admin, "other.json", petsApi());
  await propose(breaking());
  const page = await open(project.tokens.write, "/workspace/compare?ticket=1");
  const main = page.getByRole("main");
  await shows(main, "1 change, 1 breaking");
  const proposal = page.url();
  await put(admin, "other.json", petsApi({ type: "string" }));
  await page.goto(proposal);
  await shows(main, "1 change, 1 breaking");
  await lacks(main, "type-changed");

  await approve();
  await complete();
  await page.goto("/workspace/compare");
  await shows(main, "property-removed");
  const shared = page.url();
  await put(admin, "openapi.json", compatible());
  for (const address of [shared, proposal]) {
    await page.goto(address);
    await shows(main, "1 change, 1 breaking");
    await isAt(page, "/workspace/compare?from=3&to=4");
  }

  await link(main, "Workspace").click();
  await put(admin, "openapi.json", petsApi());
  await revision(page, 6).waitFor();
  await link(page, "Compare revisions").click();
  await isAt(page, "/workspace/compare?from=5&to=6");
});

test("an earlier version is read, downloaded and brought back, and a deletion shows as one", async () => {
  const project = await withTwoVersions();
  const path = "api/schemas/order.yaml";
  const page = await open(project.tokens.write, "/workspace");
  await link(region(page, "Documents"), path).click();
  await shows(page.getByRole("main"), "A part of api/openapi.yaml");
  await page.getByLabel("Version").selectOption("1");
  await shows(page.locator(".source"), "note");
  const [download] = await Promise.all([page.waitForEvent("download"), link(page, "Download").click()]);
  expect([download.suggestedFilename(), await readFile(await download.path(), "utf8")]).toEqual([
    "order.yaml",
    shopApi(1)["schemas/order.yaml"],
  ]);
  expect(await seriousFaults(page)).toEqual([]);
  await button(page, "Revert to this…").click();
  await confirm(page, "Revert");
  await shows(revision(page, 3), "Reverted 1 file to revision 1");

  await link(region(page, "Documents"), path).click();
  await button(page, "Delete…").click();
  await shows(page.getByRole("dialog"), "It is referenced by api/openapi.yaml");
  await confirm(page, "Delete");
  await shows(outcomeOn(page), "Revision 4 changes 1 file");
  await shows(revision(page, 4), "Deleted 1 file");
  await shows(region(page, "Documents"), `It references what is missing: ${path}`);

  await button(revision(page, 1), "Revert to this…").click();
  await shows(page.getByRole("dialog"), "restored");
  await store(project, { "colleagues.json": petsApi() });
  const dialog = await submit(page, "Revert");
  await shows(dialog.getByRole("alert"), "changed while you had it open");
  await shows(dialog.getByRole("listitem").filter({ hasText: "colleagues.json" }), "deleted");
  await confirm(page, "Revert");
  await shows(outcomeOn(page), "Revision 6 changes");
  await lacks(outcomeOn(page), "not sent");
  const now = await project.agent.call("specdiff_compare", { beforeRevision: 1 });
  expect(now.summary.total).toBe(0);
  await lacks(region(page, "Documents"), "colleagues.json");
});

test("an admin accepts a change in the policy, and acknowledges a break that nobody approved", async () => {
  const project = await service.newProject();
  await store(project, shopApi(1));
  const page = await open(project.tokens.admin, "/workspace/file?path=api/openapi.yaml");
  await button(page, "Guard…").click();
  await confirm(page, "Guard");
  await store(project, shopApi(2));
  const [{ url }] = (await project.agent.call("get_report", { type: "attention" })).items;
  await page.goto(url);
  await button(page.locator(".change", { hasText: "email" }), "Accept…").click();
  await confirm(page, "Accept", { "Why it may pass": "No client reads it" });
  await shows(page.getByRole("main"), "4 breaking");
  await shows(page.getByRole("group").filter({ hasText: "Excused by the policy · 1" }), "No client reads it");

  await button(page, "Acknowledge…").click();
  await confirm(page, "Acknowledge");
  await lacks(page.getByRole("main"), "without an approval");
  expect((await project.agent.call("get_report", { type: "attention" })).items).toEqual([]);
});

test("controls follow the role, and a long path of markup is text that can be read in full on a phone", async () => {
  const project = await withTwoVersions();
  const path = `${"services/billing/".repeat(8)}<img src=x onerror=alert(1)> #%?.json`;
  await store(project, { [path]: petsApi({ description: "<script>alert(1)</script>" }) }, "");
  const views = {
    "/workspace": ".revision",
    [`/workspace/file?path=${encodeURIComponent(path)}`]: ".source",
    "/workspace/compare?from=1&to=2": ".change",
  };
  const options = { viewport: { width: 375, height: 700 }, colorScheme: "dark" };

  async function controlsOf(token) {
    const page = await open(token, "/workspace", options);
    const found = new Set();
    for (const [view, last] of Object.entries(views)) {
      await visit(page, view);
      await page.locator(last).first().waitFor();
      for (const name of await page.locator("main .content button.button").allInnerTexts()) found.add(name);
      expect([await overflows(page), await page.locator("main :is(img, script)").count()], view).toEqual([false, 0]);
    }
    return found;
  }
  const writing = ["Choose files", "Choose a folder", "Revert to this…", "Delete…"];
  expect(await controlsOf((await project.newClient("read")).token)).toEqual(new Set());
  expect(await controlsOf(project.tokens.write)).toEqual(new Set(writing));
  expect(await controlsOf(project.tokens.admin)).toEqual(new Set([...writing, "Guard…", "Accept…"]));

  const page = await open(project.tokens.admin, "/workspace", options);
  const name = link(region(page, "Documents"), path);
  const { width, height } = await name.boundingBox();
  expect([width < 375, height > 60]).toEqual([true, true]);
  expect(await seriousFaults(page)).toEqual([]);
  await name.click();
  const download = await page.request.get(await link(page, "Download").getAttribute("href"));
  expect([download.status(), download.headers()["content-type"]]).toEqual([200, "text/plain; charset=utf-8"]);
});
