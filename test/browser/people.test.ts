import { expect, onTestFinished, test } from "vitest";
import { petsApi } from "../harness/documents.js";
import { useIdentityProvider } from "../harness/identity-provider.js";
import { receiver } from "../harness/loopback.js";
import { registeredClient } from "../harness/oauth.js";
import { readyPlan, ticket } from "../harness/plans.js";
import { button, confirm, idle, isAt, overflows, region, seriousFaults, shows, useBoard } from "./browser.js";

const provider = useIdentityProvider({
  SPECYARD_PROJECT_CREATORS: "lead@example.com",
  SPECYARD_OUTBOUND_ALLOW: "127.0.0.1",
});
const { service, open } = useBoard(provider.variables);

/** In a tab that may leave the board's origin. */
async function signIn(email, path = "/", claims?) {
  const page = await (await open()).context().newPage();
  onTestFinished(() => page.close());
  provider.vouchFor(email, claims);
  await page.goto(path);
  await page.getByRole("link", { name: "Continue with" }).click();
  return page;
}

async function projectThatAsks(name, email) {
  const project = await service.newProject();
  await project.asAdmin("PATCH", "/api/v1/project", { name });
  const { ids } = await readyPlan(project.agent, [ticket("a", { title: `Work of ${name}` })]);
  await project.agent.call("start_work_session");
  await project.agent.call("action_work_session", { ticketId: ids.a, blockReason: "Which key?" });
  const member = (await project.asAdmin("POST", "/api/v1/members", { email, role: "write" })).body;
  return { ...project, member };
}

test("one sign-in follows a link, switches projects, shows all that needs the person, and ends with the membership", async () => {
  const shop = await projectThatAsks("Shop", "ana@example.com");
  const blog = await projectThatAsks("Blog", "ana@example.com");
  const page = await signIn("ana@example.com", `/tickets/1?project=${blog.id}`);
  await shows(page.locator("main"), "Work of Blog");
  await page.getByRole("link", { name: "All projects" }).click();
  for (const name of ["Shop", "Blog"]) await shows(region(page, "Needs you"), `Work of ${name} asks`);
  expect(await seriousFaults(page)).toEqual([]);
  await page.getByRole("link", { name: "Work of Shop asks" }).click();
  await shows(page.locator("main"), "Work of Shop");
  await page.getByLabel("Switch project").selectOption("Blog");
  await shows(region(page, "Needs you"), "Work of Blog");
  await page.getByRole("link", { name: "Activity", exact: true }).click();
  await isAt(page, `/activity?project=${blog.id}`);

  await blog.asAdmin("DELETE", `/api/v1/members/${blog.member.id}`);
  await shows(page.locator("main"), "You are not a member of this project");
  await page.goto("/");
  await isAt(page, `/?project=${shop.id}`);
  await button(page, "Sign out").click();
  await page.getByRole("link", { name: "Continue with" }).waitFor();
});

test("a member of several projects uploads to the one that is shown, and downloads from it", async () => {
  await projectThatAsks("Shop", "di@example.com");
  const blog = await projectThatAsks("Blog", "di@example.com");
  const page = await signIn("di@example.com", `/workspace?project=${blog.id}`);
  const file = { name: "api.json", mimeType: "application/json", buffer: Buffer.from(petsApi()) };
  await page.locator("input[type=file]").first().setInputFiles(file);
  await confirm(page, "Upload");
  await shows(page.getByRole("main"), "Revision 1 changes 1 file");
  expect((await blog.agent.call("workspace", { operation: "list" })).total).toBe(1);
  await region(page, "Documents").getByRole("link").click();
  const address = await page.getByRole("link", { name: "Download" }).getAttribute("href");
  expect(await (await page.request.get(address)).text()).toBe(petsApi());
});

test("a person signs in on the way to consent, and picks the project there", async () => {
  await projectThatAsks("Shop", "ben@example.com");
  const blog = await projectThatAsks("Blog", "ben@example.com");
  const redirect_uri = `${(await receiver()).url}/callback`;
  const client = await registeredClient(service.url, { redirect_uris: [redirect_uri] });
  const page = await signIn("ben@example.com", `/oauth/authorize?${client.query({ redirect_uri })}`, {
    email_verified: false,
  });
  await shows(page.getByRole("alert"), "email is verified");
  provider.vouchFor("ben@example.com");
  await page.getByRole("link", { name: "Continue with" }).click();
  await page.getByLabel("Project", { exact: true }).selectOption("Blog");
  await button(page, "Allow").click();
  await page.waitForURL(`${redirect_uri}?*`);
  expect((await blog.asAdmin("GET", "/api/v1/connections")).body.items).toMatchObject([{ actsFor: "ben@example.com" }]);
});

test("a creator makes a project, and manages its members and webhooks", async () => {
  const page = await signIn("lead@example.com");
  const chat = await receiver();
  await page.getByLabel("Project name").fill("Fresh");
  await button(page, "Create project").click();
  await page.getByRole("navigation", { name: "Project" }).getByRole("link", { name: "Settings" }).click();
  await page.getByRole("link", { name: "Access" }).click();

  const members = region(page, "Members");
  const row = (email) => members.getByRole("listitem").filter({ hasText: email });
  await button(row("lead@"), "Remove").click();
  await shows(page.getByRole("dialog"), "last admin");
  await button(page, "Cancel").click();
  const email = page.getByLabel("Member's email");
  const typeTheNext = (route) => email.fill("CY@example.com").then(() => route.continue());
  await email.fill("cy@example.com");
  await page.route("**/api/v1/members?*idempotencyKey*", typeTheNext, { times: 1 });
  await button(page, "Add member").click();
  await row("cy@").waitFor();
  await idle(members);
  await button(page, "Add member").click();
  await shows(members.locator(".field").getByRole("alert"), "already a member");
  await button(row("cy@"), "Change role").click();
  await page.getByRole("dialog").getByLabel("Role").selectOption("read");
  await confirm(page, "Change");
  await shows(row("cy@"), "read");

  expect(await seriousFaults(page)).toEqual([]);
  await page.getByRole("link", { name: "Notifications" }).click();
  await page.getByLabel("Webhook address").fill(`${chat.url}/private-path`);
  await button(page, "Add webhook").click();
  await expect.poll(() => page.getByLabel("Webhook address").inputValue()).toBe("");
  await button(page, "Send a test").click();
  await shows(region(page, "Notifications"), "It answered 200");
  expect(JSON.parse(chat.requests[0].body).text).toContain("Fresh: This is a test");
  expect(await seriousFaults(page)).toEqual([]);
  await page.setViewportSize({ width: 360, height: 700 });
  expect(await overflows(page)).toBe(false);
  await button(region(page, "Notifications"), "Delete").click();
  await confirm(page, "Delete");
  await page.getByRole("link", { name: "Access" }).click();
  await button(row("cy@"), "Remove").click();
  await confirm(page, "Remove");
  await row("cy@").waitFor({ state: "detached" });
});
