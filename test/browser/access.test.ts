import { expect, test } from "vitest";
import { breaking, petsApi } from "../harness/documents.js";
import { finish, readyPlan, ticket } from "../harness/plans.js";
import { button, isAt, pathOf, region, seriousFaults, shows, useBoard, visit } from "./browser.js";
import { otherOrigin } from "./other-origin.js";

const { service, open } = useBoard();

test("a token is traded for a cookie that scripts cannot read, and signing out ends it", async () => {
  const { tokens } = await service.newProject();
  const page = await open(undefined, "/settings/access");
  const field = page.getByLabel("Project token");
  for (const wrong of ["spy_unknown", "spy_“quoted”"]) {
    await field.fill(wrong);
    await field.press("Enter");
    await shows(page.getByRole("alert"), "unknown or revoked");
    expect(await field.inputValue()).toBe(wrong);
  }
  expect(await seriousFaults(page)).toEqual([]);

  await field.fill(` ${tokens.admin} `);
  await field.press("Enter");
  await region(page, "Tokens").waitFor();
  const [cookie] = await page.context().cookies();
  expect(cookie).toMatchObject({ httpOnly: true, sameSite: "Strict" });
  const readable = await page.evaluate(() => JSON.stringify([document.cookie, localStorage, sessionStorage]));
  expect(`${readable} ${cookie.value}`).not.toContain(tokens.admin);

  await button(page, "Sign out").click();
  await field.waitFor();
  await page.reload();
  await field.waitFor();
});

test("revoking a token signs its board out, and the next token sees nothing of that project", async () => {
  const first = await service.newProject();
  const second = await service.newProject();
  await readyPlan(first.agent, [ticket("a")]);
  const { id, token } = (await first.asAdmin("POST", "/api/v1/tokens", { name: "guest", role: "read" })).body;
  const page = await open(token);
  await shows(region(page, "Specifications"), "Feature");

  await first.asAdmin("DELETE", `/api/v1/tokens/${id}`);
  await page.getByLabel("Project token").fill(second.tokens.admin);
  await button(page, "Sign in").click();
  await page.getByRole("navigation", { name: "Project" }).waitFor();
  expect(await page.locator("body").innerText()).not.toContain("Feature");
});

test("the role decides which actions show", async () => {
  const { agent, admin, tokens, newClient } = await service.newProject();
  await admin.call("workspace", { operation: "put", path: "api.json", content: petsApi() });
  const { ids, specificationId } = await readyPlan(agent, [
    ticket("a", { contracts: [{ path: "api.json", role: "changes" }] }),
    ticket("b"),
  ]);
  await agent.call("start_work_session", { ticketId: ids.a });
  await agent.call("workspace", { operation: "put", path: "api.json", content: breaking(), ticketId: ids.a });
  await agent.call("start_work_session", { ticketId: ids.b });
  await agent.call("action_work_session", { ticketId: ids.b, blockReason: "No key" });
  await agent.call("feedback", { operation: "submit", category: "bug", summary: "Slow" });
  const done = await readyPlan(agent, [ticket("c")]);
  await finish(agent, done.ids.c);

  async function actionsOf(token) {
    const page = await open(token);
    const found = new Set();
    const views = ["/", `/specifications/${specificationId}/graph`, `/specifications/${done.specificationId}/review`];
    for (const path of [...views, "/tickets/1", "/workspace", "/feedback"]) {
      await visit(page, path);
      for (const name of await page.locator("main button.button:not([title])").allInnerTexts()) found.add(name.trim());
    }
    return found;
  }
  const writing = [
    "Answer",
    "Comment",
    "New specification",
    "Add ticket",
    "Ask for changes",
    "Choose files",
    "Choose a folder",
    "Resolve",
  ];
  const deciding = ["Approve…", "Decline…", "Release", "Approve"];
  const onHeldTicket = ["Split…", "Move…", "Cancel ticket…", "Add criterion", "Add test command", "Add dependency"];
  expect(await actionsOf((await newClient("read")).token)).toEqual(new Set());
  expect(await actionsOf(tokens.write)).toEqual(new Set(writing));
  expect(await actionsOf(tokens.admin)).toEqual(new Set([...writing, ...deciding, ...onHeldTicket]));
});

test("a page of another origin cannot write with the cookie", async () => {
  const { tokens, agent } = await service.newProject();
  const board = await open(tokens.admin, "/feedback");
  const elsewhere = await board.context().newPage();
  await elsewhere.goto((await otherOrigin()).url);
  const address = `${service.url}/api/v1/tools/feedback`;
  const post = (url) =>
    fetch(url, {
      method: "POST",
      mode: "no-cors",
      credentials: "include",
      body: JSON.stringify({ operation: "submit", category: "bug", summary: location.origin }),
    }).catch(() => undefined);

  await elsewhere.evaluate(post, address);
  await elsewhere.close();
  await board.evaluate(post, address);
  expect(await agent.call("feedback", { operation: "list" })).toMatchObject([{ summary: service.url }]);
});

test("an empty project leads to the connect page, which has each client's file and makes a token", async () => {
  const { tokens, agent } = await service.newProject();
  const page = await open(tokens.admin);
  await isAt(page, "/connect");

  const { clients } = (await service.http(tokens.admin, "GET", "/api/v1/session")).body;
  for (const { title, name, content } of clients) {
    await page.getByRole("link", { name: title }).click();
    await button(page, "Copy").nth(1).click();
    await button(page, "Copied").waitFor();
    expect([pathOf(page), await page.evaluate(() => navigator.clipboard.readText())]).toEqual([
      `/connect/${name}`,
      content,
    ]);
  }
  await page.getByLabel("Token name").fill("laptop");
  await button(page, "Create write token").click();
  const token = await page.getByText(/^spy_/).innerText();
  expect((await service.http(token, "GET", "/api/v1/session")).body.token).toMatchObject({
    name: "laptop",
    role: "write",
  });

  await readyPlan(agent, [ticket("a")]);
  await page.getByRole("link", { name: "Go to the overview" }).click();
  await shows(region(page, "Specifications"), "Feature");
});
