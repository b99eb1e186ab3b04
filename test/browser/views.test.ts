import { beforeAll, expect, test } from "vitest";
import { seed } from "../../examples/demo/seed.js";
import { readyPlan, ticket } from "../harness/plans.js";
import { button, isAt, lacks, overflows, region, seriousFaults, shows, useBoard, visit } from "./browser.js";

const { service, open } = useBoard();
let token;
let specification;

beforeAll(async () => {
  const { tokens, admin } = await service.newProject();
  await seed(service.url, tokens.admin);
  const { items } = await admin.call("list", { type: "specifications" });
  token = tokens.admin;
  specification = (word) => `/specifications/${items.find(({ title }) => title.includes(word)).id}`;
});

/** Each view of the demo project, with a text that only a working view has. */
const views = () => ({
  "/": "Proposes a breaking change",
  [specification("currency")]: "Needs approval",
  [`${specification("currency")}/graph`]: "4 tickets · 13h 30m",
  [`${specification("search")}/plan`]: 'The epic "Suggestions" has no tickets',
  [`${specification("currency")}/blueprints`]: "Rounding happens once",
  [`${specification("currency")}/progress`]: "21 planned",
  [`${specification("Passkey")}/review`]: "Covered by store.test.ts",
  "/tickets/16": "shop/storefront#216",
  "/tickets/23": "Valid before, refused now",
  "/tickets/30": "no such account: acct_uk",
  "/search?q=refunds": "Refund at the original rate",
  "/search?q=%2322": "Lock a quote",
  "/activity": "cursor blocked #30",
  "/feedback": "the balance would drift",
  "/workspace": "guarded",
  "/workspace/compare?path=openapi.yaml&from=1&to=3": "GET /orders/{id}/receipt was removed",
  "/workspace/compare?path=openapi.yaml&from=3&ticket=23": "required-property-added",
  "/connect/codex": "bearer_token_env_var",
  "/settings": "Merge gate",
  "/settings/access": "claude-code",
  "/tickets/999": "no such ticket",
});

test("every view has its own address, and axe finds no serious fault in it", async () => {
  const page = await open(token);
  for (const [path, text] of Object.entries(views())) {
    await visit(page, path);
    await shows(page.getByRole("main"), text);
    expect(await seriousFaults(page), path).toEqual([]);
  }
  for (const [path, name] of [
    ["/", "Approve…"],
    [specification("currency"), "Add ticket"],
  ]) {
    await visit(page, path);
    await button(page, name).last().click();
    await page.getByRole("dialog").waitFor();
    expect(await seriousFaults(page), name).toEqual([]);
    await page.keyboard.press("Escape");
  }
});

test("on a dark phone every view fits and can be read", async () => {
  const page = await open(token, "/", { colorScheme: "dark", viewport: { width: 360, height: 740 } });
  for (const path of Object.keys(views())) {
    await visit(page, path);
    expect([await overflows(page), await seriousFaults(page, ["color-contrast"])], path).toEqual([false, []]);
  }
  await button(page, "Menu").click();
  await page.getByRole("link", { name: "Settings" }).click();
  expect(await page.getByRole("link", { name: "Settings" }).isVisible()).toBe(false);

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await background()).toBe("rgb(11, 12, 14)");
  await page.getByLabel("Theme").selectOption("light");
  await page.reload();
  await expect.poll(background).toBe("rgb(245, 245, 246)");
});

test("the first load is under 200 KB gzipped, is cached, and leaves the graph for later", async () => {
  const page = await open(token);
  await shows(region(page, "Needs you"), "Passkey sign-in");
  const loaded = () => page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  const assets = (await loaded()).filter((url) => url.includes("/assets/"));
  const fetchGzipped = (url) => fetch(url, { headers: { "accept-encoding": "gzip", accept: "text/html" } });
  const [index, ...files] = await Promise.all([`${service.url}/tickets/1`, ...assets].map(fetchGzipped));
  const bytes = [index, ...files].reduce((sum, { headers }) => sum + Number(headers.get("content-length")), 0);
  expect(bytes).toBeGreaterThan(50_000);
  expect(bytes).toBeLessThan(200_000);
  expect(index.headers.get("cache-control")).toBe("no-cache");
  for (const { headers } of files) expect(headers.get("cache-control")).toContain("immutable");

  expect(assets.join()).not.toContain("graph");
  await visit(page, `${specification("currency")}/graph`);
  expect((await loaded()).join()).toContain("graph");
});

test("the graph puts dependencies first, marks the critical path, pans and zooms", async () => {
  const page = await open(token, `${specification("currency")}/graph`);
  const graph = page.getByRole("figure", { name: "Dependency graph" });
  const boxOf = (name) => graph.getByRole("link", { name }).boundingBox();
  const frame = await graph.boundingBox();
  const last = await boxOf("Refund at the original");
  expect((await boxOf("Lock a quote")).x).toBeGreaterThan(frame.x);
  expect(last.x + last.width / 2, "the path's end is in view at first").toBeLessThan(frame.x + frame.width);
  await button(graph, "Fit to the window").click();
  const quotes = await boxOf("Lock a quote");
  const cart = await boxOf("Price the cart");
  expect(quotes.x + quotes.width).toBeLessThan(cart.x);
  const critical = graph.getByTitle("on the critical path");
  await expect
    .poll(async () => (await critical.allInnerTexts()).map((text) => text.slice(0, 3)))
    .toEqual(["#22", "#27", "#31", "#32"]);

  await page.mouse.move(400, 200);
  await page.mouse.down();
  await page.mouse.move(450, 200);
  await page.mouse.up();
  expect((await boxOf("Lock a quote")).x).toBeCloseTo(quotes.x + 50);
  await page.mouse.wheel(0, -200);
  await expect.poll(async () => (await boxOf("Lock a quote")).width).toBeGreaterThan(quotes.width);

  await region(page, "Critical path").getByRole("button", { name: "Refund" }).click();
  await lacks(graph, "Put the rollout behind a flag");
  await graph.getByRole("link", { name: "Charge in" }).click();
  await isAt(page, "/tickets/31");
});

test("filters live in the address, and the keyboard reaches them", async () => {
  const page = await open(token, specification("currency"));
  await shows(region(page, "Pending"), "Price the cart");
  await page.keyboard.press("/");
  await page.keyboard.type("convert coupon");
  await isAt(page, `${specification("currency")}?q=convert+coupon`);
  await lacks(region(page, "Pending"), "Price the cart");
  await page.getByLabel("Size").selectOption("small");
  await page.reload();
  await isAt(page, `${specification("currency")}?q=convert+coupon&size=small`);
  await expect.poll(() => page.locator(".card").allInnerTexts()).toEqual([expect.stringContaining("coupons")]);

  await page.keyboard.type("gw");
  await region(page, "Documents").waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await isAt(page, "/workspace/compare?from=4&to=5");
});

test("a large specification shows a page of each column, and one epic of its graph", async () => {
  const { agent, tokens } = await service.newProject();
  const chain = (index) => ticket(`t${index}`, { dependsOn: index % 10 ? [`t${index - 1}`] : [] });
  const { specificationId, epicId } = await readyPlan(
    agent,
    Array.from({ length: 420 }, (_, index) => chain(index)),
  );
  const page = await open(tokens.write, `/specifications/${specificationId}`);
  const cards = region(page, "Pending").getByRole("link");
  await shows(region(page, "Pending"), "378");
  expect(await cards.count()).toBe(50);
  await button(region(page, "Pending"), "Show more").click();
  await expect.poll(() => cards.count()).toBe(100);

  await page.getByRole("link", { name: "Graph" }).click();
  await shows(page.getByRole("main"), "Only the first 400 tickets are drawn");
  expect(await page.getByLabel("Tickets to draw").inputValue()).toBe(epicId);
  await expect.poll(() => page.locator(".node").count()).toBe(400);
});

test("a view that cannot load says why, and loads on a second try", async () => {
  const page = await open(token);
  // News would make the board try again by itself.
  await page.route("**/events/stream?*", (route) => route.abort());
  await page.route("**/tools/get?*", (route) => route.fulfill({ status: 502, body: "<h1>Bad gateway</h1>" }));
  await page.goto("/tickets/16");
  await shows(page.getByRole("alert"), "The server answered 502");
  await page.unroute("**/tools/get?*");
  await button(page, "Try again").click();
  await shows(page.getByRole("main"), "Add a Money type");
});
