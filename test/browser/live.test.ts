import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { readyPlan, ticket } from "../harness/plans.js";
import { button, lacks, recordRequests, region, settled, shows, useBoard } from "./browser.js";

const { service, open } = useBoard();

const STREAM = "/api/v1/events/stream";

async function openProject(path = "/") {
  const project = await service.newProject();
  await readyPlan(project.agent, [ticket("a"), ticket("b")]);
  const page = await open(project.tokens.admin, "/nowhere");
  const requests = recordRequests(page);
  const streaming = page.waitForResponse(`**${STREAM}?*`);
  await page.goto(path);
  await streaming;
  const claim = (ticketId, agent) => project.agent.call("start_work_session", { ticketId, agent });
  return { ...project, page, requests, claim, agents: region(page, "Agents at work") };
}

const setHidden = (page, hidden) =>
  page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);

test("an idle project costs no request, and a busy one stays within its budget and ends up current", async () => {
  const { page, agent, requests, claim, agents } = await openProject();
  await shows(agents, "No agent holds a ticket");
  await settled(page);
  requests.length = 0;
  await sleep(3000);
  expect(requests).toEqual([]);

  const startedAt = performance.now();
  for (let n = 0; n < 40; n++) {
    await agent.call("ticket", { operation: "create", title: `Chore ${n}` });
    await sleep(100);
  }
  await claim("#1", "last-agent");
  await shows(agents, "last-agent");
  const saved = 8;
  const oneRound = 4;
  const seconds = (performance.now() - startedAt) / 1000;
  expect(requests.length).toBeLessThanOrEqual(saved + oneRound + (seconds * 40) / 60);
});

test("a hidden tab asks nothing, and catches up when it is shown", async () => {
  const { page, requests, claim, agents } = await openProject();
  await shows(agents, "No agent holds a ticket");
  await settled(page);
  await setHidden(page, true);
  requests.length = 0;
  await claim("#1", "night-shift");
  await sleep(1000);
  expect(requests).toEqual([]);
  await setHidden(page, false);
  await shows(agents, "night-shift");
});

test("seven tabs in view share one stream, and another takes it when its holder closes", async () => {
  const { page, claim, agents, requests } = await openProject();
  const others = [];
  onTestFinished(() => Promise.all(others.map((tab) => tab.close())));
  for (let n = 0; n < 6; n++) {
    const tab = await page.context().newPage();
    others.push(tab);
    await tab.goto("/");
    await shows(region(tab, "Agents at work"), "No agent holds a ticket");
  }
  await claim("#1", "first-agent");
  for (const tab of [page, ...others]) await shows(region(tab, "Agents at work"), "first-agent");
  expect(requests.filter((path) => path === STREAM)).toHaveLength(1);

  await others.pop().close();
  await claim("#2", "second-agent");
  await shows(agents, "second-agent");
});

test("a lost connection is shown, and what happened meanwhile is read when it is back", async () => {
  const { page, claim, agents } = await openProject();
  await page.context().setOffline(true);
  await shows(page.getByRole("status"), "Reconnecting");
  await claim("#1", "while-away");
  await page.context().setOffline(false);
  await shows(agents, "while-away");
  await lacks(page.locator("body"), "Reconnecting");
});

test("a deferred ticket turns ready on the screen when its time comes", async () => {
  const { page, agent } = await openProject("/search?q=%231");
  const defer = (milliseconds) =>
    agent.call("ticket", {
      operation: "edit",
      ticketId: "#1",
      notBefore: new Date(Date.now() + milliseconds).toISOString(),
    });
  await defer(3_600_000);
  await page.getByRole("img", { name: "Pending" }).waitFor();
  await defer(2000);
  await page.getByRole("img", { name: "Ready" }).waitFor();
});

test("a refresh that fails shows an error and a retry, and never that nothing waits", async () => {
  const { page, agent, claim } = await openProject();
  const needs = region(page, "Needs you");
  await shows(needs, "Nothing waits for you");
  await page.evaluate(() => addEventListener("click", () => Object.assign(window, { hasClicked: true }), true));
  // It fails until the click, and not with a status that the board would try again by itself.
  await page.route("**/tools/get_report*", async (route) =>
    (await page.evaluate(() => window.hasClicked)) ? route.continue() : route.fulfill({ status: 500, body: "" }),
  );
  await claim("#1", "asker");
  await agent.call("action_work_session", { ticketId: "#1", blockReason: "Which region?" });
  await shows(needs, "The server answered 500");
  await lacks(needs, "Nothing waits for you");

  await button(needs, "Try again").click();
  await shows(needs, "Which region?");
  await lacks(needs, "Try again");
});
