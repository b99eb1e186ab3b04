import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { useService } from "../harness/service.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

function findChromium() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const found = process.env.CHROMIUM_PATH ?? onPath.find(existsSync);
  if (!found) throw new Error("The browser tests need Chromium. Install it, or set CHROMIUM_PATH.");
  return found;
}

/** Fails the test on a script error, a policy violation, an alert, or a request to another origin. */
function watch(page, origin) {
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`Alert: ${dialog.message()}`) && dialog.dismiss());
  page.on(
    "request",
    (request) => /^data:/.test(request.url()) || request.url().startsWith(origin) || faults.push(request.url()),
  );
  // Chromium logs every refusal, and tests cause those on purpose.
  page.on(
    "console",
    (line) => line.type() !== "error" || /^Failed to load/.test(line.text()) || faults.push(line.text()),
  );
  onTestFinished(() => expect(faults).toEqual([]));
}

/** A server and a browser for a test file. */
export function useBoard() {
  const service = useService();
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
  });
  afterAll(() => browser?.close());

  /** A fresh browser profile at this path, signed in where a token is given. */
  async function open(token, path = "/", options = {}) {
    const context = await browser.newContext({ baseURL: service.url, ...options });
    onTestFinished(() => context.close());
    if (token) await context.request.post("/api/v1/session", { headers: { authorization: `Bearer ${token}` } });
    const page = await context.newPage();
    watch(page, service.url);
    await page.goto(path);
    return page;
  }
  return { service, open };
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const pathOf = (page) => page.url().replace(/^http:\/\/[^/]+/, "");

export const shows = (scope, text) => expect.poll(() => scope.innerText()).toContain(text);
export const lacks = (scope, text) => expect.poll(() => scope.innerText()).not.toContain(text);

/** Fills the open dialog's fields by their labels, and presses its button. */
export async function submit(page, name, fields = {}) {
  const dialog = page.getByRole("dialog");
  for (const [label, text] of Object.entries(fields)) await dialog.getByLabel(label, { exact: true }).fill(text);
  await button(dialog, name).click();
  return dialog;
}

/** The same, for an action that must succeed. */
export async function confirm(page, name, fields?) {
  await (await submit(page, name, fields)).waitFor({ state: "detached" });
}

/** Moves within the loaded page, as its links do, and waits until all of the view is there. */
export async function visit(page, path) {
  await page.evaluate(async (to) => {
    history.pushState(null, "", to);
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  }, path);
  await page.waitForFunction(
    () => document.querySelector("h1") && !document.querySelector(".loading, .prose > .verbatim"),
  );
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
