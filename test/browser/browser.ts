import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, onTestFinished } from "vitest";
import { useService } from "../harness/service.js";
import { findChromium } from "./find-chromium.js";

/** Script errors, policy violations, alerts and requests to another origin, as they happen. */
function watch(page, origin) {
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", async (dialog) => {
    faults.push(`Alert: ${dialog.message()}`);
    await dialog.dismiss();
  });
  page.on("request", (request) => {
    if (!request.url().startsWith(`${origin}/`) && !request.url().startsWith("data:")) faults.push(request.url());
  });
  page.on("console", (line) => {
    // Chromium logs every refusal, and tests cause those on purpose.
    if (line.type() === "error" && !line.text().startsWith("Failed to load")) faults.push(line.text());
  });
  return faults;
}

/** Runs in the page, and counts the requests whose answers it has not read yet. */
function countRequests() {
  window.openRequests = 0;
  const counted = (call) =>
    function (...args) {
      window.openRequests++;
      return call.apply(this, args).finally(() => window.openRequests--);
    };
  window.fetch = counted(window.fetch);
  Response.prototype.json = counted(Response.prototype.json);
}

/** A server and a browser for a test file. Its tests share one tab, since a new one costs more than most tests do. */
export function useBoard(variables?) {
  const service = useService(variables);
  let browser;
  let page;
  let faults;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
    const permissions = ["clipboard-read", "clipboard-write"];
    page = await (await browser.newContext({ baseURL: service.url, permissions })).newPage();
    await page.addInitScript(countRequests);
    faults = watch(page, service.url);
  });
  afterEach(async () => {
    await page.unrouteAll();
    await page.context().setOffline(false);
    await page.evaluate(() => localStorage.clear());
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());

  /** Loads the board at this path, signed in where a token is given. */
  async function open(token, path = "/", { colorScheme = "light", viewport = { width: 1280, height: 720 } } = {}) {
    await page.context().clearCookies();
    if (token) await page.request.post("/api/v1/session", { headers: { authorization: `Bearer ${token}` } });
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    await page.goto(path);
    return page;
  }
  return { service, open };
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const main = (page) => page.getByRole("main");
/** What stands beside a field, and is read out with it. */
export const problemOf = (scope, label) =>
  scope.getByLabel(label, { exact: true }).locator("xpath=..").getByRole("alert");
export const pathOf = (page) => page.url().replace(/^http:\/\/[^/]+/, "");

export const shows = (scope, text) => expect.poll(() => scope.innerText()).toContain(text);
export const lacks = (scope, text) => expect.poll(() => scope.innerText()).not.toContain(text);

export const isAt = (page, path) => expect.poll(() => pathOf(page)).toBe(path);

/** A form ignores a second send until the screen shows the effect of the first. */
export const idle = (scope) => expect.poll(() => scope.locator("[aria-busy=true]").count()).toBe(0);

/** Waits until all of the view is there. One answer often leads to the next request, so it must last a few frames. */
export async function settled(page) {
  await page.waitForFunction(
    (quiet) => {
      const isDrawn = document.querySelector("h1") && !document.querySelector(".loading, .prose > .verbatim");
      quiet.frames = isDrawn && window.openRequests === 0 ? quiet.frames + 1 : 0;
      return quiet.frames > 3;
    },
    { frames: 0 },
  );
}

/** Fills the open dialog's fields by their labels, and presses its button. */
export async function submit(page, name, fields = {}) {
  const dialog = page.getByRole("dialog");
  for (const [label, text] of Object.entries(fields)) await dialog.getByLabel(label, { exact: true }).fill(text);
  await dialog.waitFor();
  await idle(dialog);
  await button(dialog, name).click();
  return dialog;
}

/** The same, for an action that must succeed. */
export async function confirm(page, name, fields?) {
  await (await submit(page, name, fields)).waitFor({ state: "detached" });
}

/** Moves within the loaded page, as its links do, and waits until all of the view is there. */
export async function visit(page, path) {
  await page.evaluate((to) => history.pushState(null, "", to), path);
  await settled(page);
}

/** What axe calls serious or critical. With `rules`, only those are run. */
export async function seriousFaults(page, rules?) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const options = { resultTypes: ["violations"], preload: false, ...(rules && { runOnly: rules }) };
  const violations = await page.evaluate(async (given) => (await window.axe.run(given)).violations, options);
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

/** Whether the page or its view has grown wider than the window. */
export const overflows = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("html, main, dialog")].some((box) => box.scrollWidth > box.clientWidth),
  );

/** The paths of the page's API requests from now on, as they are made. */
export function recordRequests(page) {
  const paths = [];
  const note = (request) => request.url().includes("/api/") && paths.push(new URL(request.url()).pathname);
  page.on("request", note);
  onTestFinished(() => void page.off("request", note));
  return paths;
}

/** The server does the next write that matches, and its answer never arrives. */
export async function loseAnswer(page, pattern) {
  let isLost = false;
  await page.route(pattern, async (route) => {
    if (isLost || !`${route.request().url()} ${route.request().postData()}`.includes("idempotencyKey"))
      return route.fallback();
    isLost = true;
    await route.fetch();
    await route.abort();
  });
}
