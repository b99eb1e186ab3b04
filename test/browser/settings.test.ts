import { expect, test } from "vitest";
import { newForge } from "../harness/forges.js";
import { finish, readyPlan, ticket } from "../harness/plans.js";
import {
  button,
  confirm,
  idle,
  lacks,
  loseAnswer,
  overflows,
  problemOf,
  region,
  seriousFaults,
  shows,
  useBoard,
  visit,
} from "./browser.js";

const { service, open } = useBoard();

const settingsOf = async ({ agent }) => (await agent.call("get", { type: "project" })).settings;
const field = (page, label) => page.getByLabel(label, { exact: true });

const saved = (page) => page.getByRole("status").getByText("Saved", { exact: true }).waitFor();

async function save(page) {
  await button(page, "Save changes").click();
  await saved(page);
}

test("an admin changes every setting, is told of a bad one beside it, and leaves another admin's change alone", async () => {
  const project = await service.newProject();
  const page = await open(project.tokens.admin, "/settings");
  const name = field(page, "Name");
  const lease = field(page, "Lease, in seconds");
  await name.fill("  ");
  await lease.fill("99999999999");
  await button(page, "Save changes").click();
  await shows(problemOf(page, "Name"), "Fill this in");
  await shows(problemOf(page, "Lease, in seconds"), "31536000");
  expect(await lease.inputValue()).toBe("99999999999");

  await name.fill("Shop");
  await lease.fill("600");
  await field(page, "Attempts").fill("5");
  await field(page, "Order of claims").selectOption("Longest chain first");
  await field(page, "Review approvers").selectOption("Admins and agents");
  for (const gate of ["Completion", "Contract", "Merge", "Review"]) await field(page, `${gate} gate`).click();
  await project.configure({ planningGate: false });
  for (const tab of ["Policy", "General"]) await page.getByRole("link", { name: tab }).click();
  await save(page);
  expect(await settingsOf(project)).toEqual({
    planningGate: false,
    completionGate: false,
    contractGate: false,
    reviewGate: false,
    mergeGate: true,
    reviewApprover: "write",
    leaseSeconds: 600,
    maxAttempts: 5,
    claimOrder: "critical_path",
  });
  await shows(page.locator(".sidebar"), "Shop");
});

test.each([
  ["/settings", "Attempts", ["5", "7"], { maxAttempts: 7 }],
  ["/settings/policy", "Unstable levels", ["draft", "draft, beta"], { policy: { unstable: ["draft", "beta"] } }],
])(
  "what is changed on %s during a save is kept, and is not called saved",
  async (path, label, [first, second], end) => {
    const project = await service.newProject();
    const page = await open(project.tokens.admin, path);
    let answer;
    const held = new Promise((resolve) => {
      answer = resolve;
    });
    await page.route("**/api/v1/project?*", async (route) => {
      if (route.request().method() === "PATCH") await held;
      await route.continue();
    });
    await field(page, label).fill(first);
    await button(page, "Save changes").click();
    await page.locator("button[aria-busy=true]").waitFor();
    await field(page, label).fill(second);
    answer();
    await idle(page);
    await shows(page.locator(".save-bar"), "Not saved yet");
    expect(await field(page, label).inputValue()).toBe(second);
    await save(page);
    expect(await settingsOf(project)).toMatchObject(end);
  },
);

test("a policy's mistake is named at its field, and another admin's policy is not overwritten", async () => {
  const project = await service.newProject({ policy: { accept: [{ fingerprint: "3f9a1c0b7e", reason: "Unused" }] } });
  const page = await open(project.tokens.admin, "/settings/policy");
  await field(page, "Excluded operations").fill(" /internal/**\n\n/admin/* ");
  await field(page, "Removal after a sunset").check();
  await field(page, "Days of notice").fill("90");
  await field(page, "Add a rule").selectOption("parameter-removed");
  await field(page, "parameter-removed").selectOption("Safe");
  await button(page, "Add a change").click();
  const fingerprint = field(page, "Fingerprint").last();
  await fingerprint.fill("nope");
  await field(page, "Reason").last().fill("Agreed");
  await field(page, "Until").last().fill("2099-03-01");
  await button(page, "Save changes").click();
  await shows(problemOf(page, "Fingerprint"), 'This must be the ten characters that a report shows, not "nope".');
  expect(await seriousFaults(page)).toEqual([]);

  await fingerprint.fill(" 00AA11BB22");
  await button(page, "Remove change 1").click();
  await project.configure({ policy: { ...(await settingsOf(project)).policy, unstable: ["alpha"] } });
  await save(page);
  const policy = {
    exclude: ["/internal/**", "/admin/*"],
    unstable: ["alpha"],
    sunset: { minimumDays: 90 },
    severities: { "parameter-removed": "info" },
    accept: [{ fingerprint: "00aa11bb22", reason: "Agreed", until: "2099-03-01" }],
  };
  expect((await settingsOf(project)).policy).toEqual(policy);
  await shows(region(page, "For a repository"), "minimumDays: 90");

  await field(page, "Unstable levels").fill("draft");
  await project.configure({ policy: { ...policy, unstable: ["beta"] } });
  await button(page, "Save changes").click();
  await shows(page.getByRole("alert"), "Someone else has changed");
  await button(page, "Discard").click();
  await expect.poll(() => field(page, "Unstable levels").inputValue()).toBe("beta");
});

test("a double click, or a retry after a lost answer, makes one token", async () => {
  const { tokens, asAdmin } = await service.newProject();
  const named = async (name) =>
    (await asAdmin("GET", "/api/v1/tokens")).body.items.filter((each) => each.name === name);
  const page = await open(tokens.admin, "/settings/access");
  await field(page, "Token name").fill(" ");
  await button(page, "Create token").click();
  await shows(problemOf(page, "Token name"), "Fill this in");
  await field(page, "Token name").fill("laptop");
  await button(page, "Create token").dblclick();
  await page.getByText(/^spy_/).waitFor();
  expect(await named("laptop")).toHaveLength(1);
  await button(page, "Done").click();

  await loseAnswer(page, "**/api/v1/tokens?*");
  await field(page, "Token name").fill("pipeline");
  await field(page, "Role").selectOption("ci");
  await field(page, "Expires").selectOption("In 30 days");
  await button(page, "Create token").click();
  await shows(page.getByRole("alert"), "cannot be reached");
  await button(page, "Create token").click();
  const token = await page.getByText(/^spy_/).innerText();
  expect(await named("pipeline")).toMatchObject([{ role: "ci", expiresAt: expect.any(String) }]);
  const row = region(page, "Tokens").getByRole("listitem").filter({ hasText: "pipeline" });
  await shows(row, "No use seen · Expires");

  expect((await service.http(token, "GET", "/api/v1/project")).status).toBe(200);
  await expect.poll(async () => (await named("pipeline"))[0].lastUsedAt).toBeDefined();
  await page.reload();
  await shows(row, "Used just now");
  await button(row, "Revoke").click();
  await confirm(page, "Revoke");
  await lacks(region(page, "Tokens"), "pipeline");
  expect((await service.http(token, "GET", "/api/v1/project")).status).toBe(401);
});

test("a forge is added, its secret works and is shown once, its deliveries say what they did, and it is removed", async () => {
  const project = await service.newProject({ mergeGate: true });
  const { ids } = await readyPlan(project.agent, [ticket("a", { repository: "acme/pets" })]);
  const commit = "a".repeat(40);
  await finish(project.agent, ids.a, { branch: "feat/a", commit });
  const page = await open(project.tokens.admin, "/settings/repositories");
  await shows(region(page, "Repositories").getByRole("listitem").filter({ hasText: "acme/pets" }), "1 merging");

  const forges = region(page, "Forges");
  await field(page, "Provider").selectOption("GitLab");
  await button(page, "Add forge").click();
  await shows(forges, "shown only once");
  const [url, secret] = await forges.locator("pre").allInnerTexts();
  const id = url.split("/").at(-2);
  const forge = await newForge({ asAdmin: async () => ({ body: { id, url, secret } }) }, "gitlab");
  await button(page, "Done").click();
  await lacks(forges, secret);

  await forge.deliver({ type: "opened", commit: "b".repeat(40), branch: "other", repository: "<b>acme</b>/web" });
  await button(forges, "Refresh").click();
  await shows(forges, "no ticket has submitted bbbbbbb in <b>acme</b>/web");
  const outcome = await forge.deliver({ type: "merged", commit, at: new Date().toISOString() });
  await forges.getByRole("link", { name: outcome }).waitFor();

  await button(forges, "Remove").click();
  await confirm(page, "Remove");
  expect((await project.asAdmin("GET", "/api/v1/forges")).body.items).toEqual([]);
});

test("controls follow the role, and on a dark phone every tab fits and keeps users' text as text", async () => {
  const markup = `<img src=x onerror=alert(1)>${"-long".repeat(12)}`;
  const policy = { exclude: [markup], accept: [{ fingerprint: "3f9a1c0b7e", reason: markup, until: "2020-01-01" }] };
  const project = await service.newProject({ policy: { ...policy, severities: { "parameter-removed": "info" } } });
  await readyPlan(project.agent, [ticket("a", { repository: markup })]);
  await project.newClient("ci", markup);
  await newForge(project, "github");

  async function controlsOf(token) {
    const page = await open(token, "/settings", { viewport: { width: 375, height: 700 }, colorScheme: "dark" });
    const found = new Set();
    for (const tab of ["", "/policy", "/repositories", "/access", "/notifications"]) {
      await visit(page, `/settings${tab}`);
      for (const name of await page.locator("main button.button").allInnerTexts()) found.add(name.trim());
      if (await page.locator("main fieldset input:enabled").count()) found.add("fields");
      expect([await overflows(page), await page.locator("main img").count()], tab).toEqual([false, 0]);
      if (token === project.tokens.admin) expect(await seriousFaults(page), tab).toEqual([]);
    }
    return [...found].filter((name) => name && name !== "Copy").sort();
  }
  expect(await controlsOf(project.tokens.write)).toEqual([]);
  expect(await controlsOf(project.tokens.admin)).toEqual([
    "Add a change",
    "Add forge",
    "Add webhook",
    "Create token",
    "Refresh",
    "Remove",
    "Revoke",
    "Save changes",
    "fields",
  ]);
});
