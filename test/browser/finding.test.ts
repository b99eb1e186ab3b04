// Finding one's way, and reading what is there.
import { expect, test } from "vitest";
import { draftPlan, finish, readyPlan, ticket } from "../harness/plans.js";
import { button, isAt, lacks, overflows, pathOf, region, settled, shows, useBoard, visit } from "./browser.js";

const { service, open } = useBoard();

const many = (count, more?) => Array.from({ length: count }, (_, index) => ticket(`t${index}`, more?.(index)));
const topOf = async (link) => Math.round((await link.boundingBox()).y);

test("Back and the tabs return to the same filters, pages and place", async () => {
  const { agent, tokens } = await service.newProject();
  const { specificationId } = await readyPlan(agent, many(210));
  for (let n = 1; n <= 60; n++) await agent.call("ticket", { operation: "comment", ticketId: `#${n}`, text: "Seen" });
  const page = await open(tokens.write, "/feedback");
  const main = page.getByRole("main");
  const columns = `/specifications/${specificationId}?q=ticket`;
  const back = () => page.goBack();
  const follow = (name) => () => main.getByRole("link", { name, exact: true }).first().click();

  for (const [path, name, leave, come] of [
    ["/search?q=ticket", "#65 Ticket t64", undefined, back],
    [`/activity?specification=${specificationId}`, "commented on #3 ", undefined, back],
    [columns, "Ticket t64", undefined, back],
    [columns, "Ticket t64", undefined, follow("Feature")],
    [columns, "Ticket t64", follow("Plan"), follow("Tickets")],
  ]) {
    await page.goto(path);
    await button(main, "Show more").click();
    await settled(page);
    const link = main.getByRole("link", { name }).first();
    await link.scrollIntoViewIfNeeded();
    await link.hover();
    const top = await topOf(link);
    await (leave ? leave() : link.click());
    await link.waitFor({ state: "detached" });
    await come();
    await expect.poll(async () => [pathOf(page), await topOf(link)], { message: path }).toEqual([path, top]);
  }
});

test("search filters by repository", async () => {
  const { agent, tokens } = await service.newProject();
  await readyPlan(agent, [ticket("web", { repository: "acme/web" }), ticket("api", { repository: "acme/api" })]);
  const page = await open(tokens.write, "/search?q=ticket");
  await shows(page.getByRole("main"), "Ticket web");
  await page.getByLabel("Repository").selectOption("acme/api");
  await lacks(page.getByRole("main"), "Ticket web");
  await shows(page.getByRole("main"), "Ticket api");
  await isAt(page, "/search?q=ticket&repository=acme%2Fapi");
});

test("activity uses people's words", async () => {
  const { agent, admin, tokens, configure } = await service.newProject();
  const { settings } = await agent.call("get", { type: "project" });
  await configure({ ...settings, leaseSeconds: 600, mergeGate: true, claimOrder: "critical_path" });
  const { ids, operate } = await draftPlan(agent, [ticket("a"), ticket("b", { testCommands: [] })]);
  await operate("justify", { entityId: ids.b, check: "missing-tests", reason: "Prose only" });
  await admin.call("ticket", {
    operation: "edit",
    ticketId: ids.a,
    complexity: "large",
    addDependsOn: [ids.b],
    notBefore: "2030-01-01",
  });
  const page = await open(tokens.admin, "/activity");
  const events = page.locator(".events");
  for (const words of [
    "lease to 10 minutes",
    "merge gate to on",
    "order of claims to critical path",
    "Waived “missing tests”",
    "size",
    "dependencies",
    "start date",
  ]) {
    await shows(events, words);
  }
  expect(await events.innerText()).not.toMatch(/[a-z][A-Z_]/);
});

test("one epic's graph shows what it waits for elsewhere, arrowheads, a legend and its ready tickets", async () => {
  const { agent, tokens } = await service.newProject({ reviewGate: false });
  const other = await readyPlan(agent, [ticket("elsewhere")]);
  const chain = many(10, (index) => ({ dependsOn: index ? [`t${index - 1}`] : [] }));
  const { specificationId, epicId, ids, operate } = await readyPlan(agent, chain);
  const later = [ticket("next", { dependsOn: [ids.t9] }), ticket("far", { dependsOn: ["next"] })];
  await operate("import_plan", { epics: [{ title: "Later", description: "Later", tickets: later }] });
  await agent.call("ticket", { operation: "edit", ticketId: ids.t9, addDependsOn: [other.ids.elsewhere] });
  await agent.call("start_work_session", { ticketId: other.ids.elsewhere });
  for (let n = 0; n < 8; n++) await finish(agent, ids[`t${n}`]);

  const page = await open(tokens.write, `/specifications/${specificationId}/graph?epic=${epicId}`);
  const graph = page.getByRole("figure", { name: "Dependency graph" });
  await expect
    .poll(() => graph.locator("[data-outside=true]").allTextContents())
    .toEqual(["#1 Ticket elsewhereFeature", "#12 Ticket nextLater"]);
  await lacks(graph, "Ticket far");
  const frame = await graph.locator(".frame").boundingBox();
  const ready = await graph.getByRole("link", { name: "Ticket t8" }).boundingBox();
  expect([ready.x > frame.x, ready.x + ready.width < frame.x + frame.width]).toEqual([true, true]);
  const strokes = await graph
    .locator(".edges path")
    .evaluateAll((all) => all.map((path) => path.getAttribute("d")).join(""));
  expect([strokes.match(/M/g).length, strokes.match(/m-5,-4l5,4l-5,4/g).length]).toEqual([11, 11]);
  await shows(region(page, "Legend"), "From elsewhere");
  await shows(region(page, "Ready to start"), "Ticket t8");
});

test("long names and titles can be read in full", async () => {
  const { agent, tokens } = await service.newProject();
  const title = `Move ${"a very long way ".repeat(11)}home`;
  await readyPlan(agent, [ticket("a", { title }), ticket("b")]);
  for (const n of [2, 3]) await agent.call("start_work_session", { agent: `claude-code-backend-${n}` });
  const page = await open(tokens.write);
  const agents = region(page, "Agents at work");
  const isCut = (text) => text.scrollWidth > text.clientWidth || text.scrollHeight > text.clientHeight;
  const link = agents.getByRole("link", { name: title });
  await link.hover();
  expect([await link.evaluate(isCut), await link.getAttribute("title")]).toEqual([true, `#1 ${title}`]);
  for (const width of [1280, 375]) {
    await page.setViewportSize({ width, height: 720 });
    for (const n of [2, 3]) expect(await agents.getByText(`claude-code-backend-${n}`).evaluate(isCut)).toBe(false);
  }
  await visit(page, "/activity");
  expect(await page.getByRole("link", { name: title }).first().evaluate(isCut)).toBe(false);
});

test("a wide Markdown table scrolls with its words whole, and a task list has check boxes", async () => {
  const { agent, tokens } = await service.newProject();
  const row = (cell) => `${`| ${cell} `.repeat(14)}|`;
  const description = `${["Heading", "---", "unbreakable"].map(row).join("\n")}\n\n- [x] Shipped\n- [ ] Told\n- [y] Neither`;
  await readyPlan(agent, [ticket("a", { description })]);
  const page = await open(tokens.write, "/tickets/1", { viewport: { width: 375, height: 720 } });
  const table = page.locator(".prose table");
  expect(await table.evaluate((box) => box.scrollWidth > 2 * box.clientWidth)).toBe(true);
  expect((await table.getByRole("cell").first().boundingBox()).height).toBeLessThan(35);
  expect(await overflows(page)).toBe(false);
  const list = page.locator(".prose ul");
  expect(await list.getByRole("checkbox").evaluateAll((boxes) => boxes.map(({ checked }) => checked))).toEqual([
    true,
    false,
  ]);
  expect(await list.getByRole("listitem").allInnerTexts()).toEqual(["Shipped", "Told", "[y] Neither"]);
});

test("the graph leaves the other tabs working, and a new ticket starts in the epic that is shown", async () => {
  const { agent, tokens } = await service.newProject();
  const { specificationId, operate } = await readyPlan(agent, [ticket("a")]);
  const { id: later } = await operate("create_epic", { title: "Later", description: "Not now" });
  const page = await open(tokens.write, `/specifications/${specificationId}/graph?epic=${later}`);
  await button(page, "Add ticket").click();
  await expect.poll(() => page.getByRole("dialog").getByLabel("Epic").inputValue()).toBe(later);
  await page.keyboard.press("Escape");

  await page.getByLabel("Tickets to draw").selectOption("The whole specification");
  await page.getByRole("link", { name: "Tickets", exact: true }).click();
  await shows(region(page, "Ready"), "Ticket a");
  await page.getByRole("link", { name: "Progress", exact: true }).click();
  const key = region(page, "Burn-up").getByText("1 planned").locator("..");
  expect((await key.boundingBox()).height, "the chart's key is one line").toBeLessThan(30);
  expect(await page.title()).toBe("Feature · Specyard");
});
