import { expect, test } from "vitest";
import { readyPlan, ticket } from "../harness/plans.js";
import { button, confirm, overflows, shows, useBoard, visit } from "./browser.js";
import { otherOrigin } from "./other-origin.js";

const { service, open } = useBoard();

/** Text that would run, load or restyle something if it were ever taken for markup. `mark` names its field. */
const hostileAbout = (site) => (mark) =>
  `[${mark}] "'><img src=${site}/i onerror=alert(1)><script>alert(2)</script><style>*{display:none}</style> ` +
  `[run](javascript:alert(3)) [here](/api/v1/session) ![pixel](${site}/p.png) \u202Eright-to-left ${"W".repeat(120)}`;

/** A project with hostile text in every field that the board shows. */
async function hostileProject(site) {
  const bad = hostileAbout(site);
  const { asAdmin, newClient } = await service.newProject();
  await asAdmin("PATCH", "/api/v1/project", { name: bad("project") });
  const agent = await newClient("write", bad("token"));
  const admin = await newClient("admin", bad("admin"));
  const path = `<img src=x onerror=alert(1)>&#?%${"W".repeat(120)}.json`;
  const schema = (required) => JSON.stringify({ type: "object", required, properties: { [bad("property")]: {} } });
  await admin.call("workspace", { operation: "put", path, content: schema([]) });

  const { id: specificationId } = await agent.call("create_specification", {
    title: bad("specification"),
    description: bad("about"),
    goals: [bad("goal")],
    requirements: [bad("requirement")],
    guardrails: [bad("guardrail")],
  });
  await agent.call("start_planning_session", { specificationId });
  const operate = (operation) => agent.call("action_planning_session", { specificationId, operation });
  const { id } = await operate({
    type: "create_blueprint",
    title: bad("blueprint"),
    category: bad("category"),
    content: bad("content"),
  });
  const planned = (key, more) => ({
    key,
    title: bad(key),
    description: bad("description"),
    tags: [bad("tag")],
    blueprintIds: [id],
    acceptanceCriteria: [bad("criterion"), "Waived"],
    testCommands: [bad("command")],
    steps: [
      {
        title: bad("step"),
        action: bad("action"),
        detail: bad("detail"),
        files: [{ path: bad("file"), action: "modify" }],
      },
    ],
    ...more,
  });
  const contracts = [{ path, role: "changes", operations: [bad("operation")] }];
  const tickets = [
    planned("first", { contracts }),
    planned("second"),
    planned("third", { dependsOn: ["first"], testCommands: [] }),
  ];
  await operate({ type: "import_plan", epics: [{ title: bad("epic"), description: "An epic", tickets }] });
  await agent.call("complete_planning_session", { specificationId });

  for (const ticketId of ["#1", "#2"]) await agent.call("start_work_session", { ticketId, agent: bad("agent") });
  await agent.call("action_work_session", { ticketId: "#2", blockReason: bad("block") });
  await agent.call("action_work_session", {
    ticketId: "#1",
    notes: bad("note"),
    files: [{ path: bad("recorded"), action: "created" }],
    acceptanceCriteria: [
      { id: "ac-0", validated: true, evidence: bad("evidence") },
      { id: "ac-1", waivedBecause: bad("waiver") },
    ],
    tests: [{ command: bad("command"), passed: false, output: bad("output") }],
    discoveries: [{ summary: bad("discovery"), files: [bad("found")] }],
  });
  await agent.call("link_pull_request", { ticketId: "#1", url: `${site}/"><b>/pull/1`, title: bad("pull") });
  await agent.call("workspace", { operation: "put", path, content: schema([bad("property")]), ticketId: "#1" });
  await agent.call("feedback", {
    operation: "submit",
    category: "bug",
    summary: bad("feedback"),
    details: bad("details"),
  });
  return { agent, admin, path, at: `/specifications/${specificationId}`, bad };
}

test("hostile text in every field stays text, loads nothing and breaks no layout", async () => {
  const site = await otherOrigin();
  const { agent, admin, path, at, bad } = await hostileProject(site.url);
  const page = await open(admin.token);

  async function expectInert(view, marks) {
    await visit(page, view);
    for (const mark of marks.split(" ")) {
      await expect
        .poll(() => page.locator("body").textContent(), { message: view })
        .toContain(`[${mark}] "'><img src=`);
    }
    expect(await page.locator("#board :is(script, style, [onerror]), :is(main, dialog) img").count(), view).toBe(0);
    const links = await page.locator(".prose a").evaluateAll((all) => all.map((link) => link.href));
    expect(
      links.filter((href) => !href.startsWith(`${site.url}/`)),
      view,
    ).toEqual([]);
    for (const width of [360, 1280]) {
      await page.setViewportSize({ width, height: 720 });
      expect(await overflows(page), `${view} at ${width}`).toBe(false);
    }
  }

  await expectInert("/", "project admin specification first agent block");
  await expectInert(at, "epic tag first agent");
  await expectInert(`${at}/graph`, "first third");
  await expectInert(`${at}/plan`, "about goal requirement guardrail");
  await expectInert(`${at}/blueprints`, "blueprint category content");
  await expectInert(`${at}/progress`, "epic");
  await expectInert(
    "/tickets/1",
    "description criterion evidence waiver step action detail file recorded command output",
  );
  await expectInert("/tickets/1", "note discovery found pull operation blueprint third");
  await expectInert("/tickets/2", "block");
  await expectInert("/search?q=first", "first specification");
  await expectInert("/activity", "token agent");
  await expectInert("/feedback", "feedback details");
  await expectInert("/settings/access", "token");

  await visit(page, "/");
  await button(page, "Approve…").click();
  await confirm(page, "Approve", { "Why this is safe": bad("reason") });
  await agent.call("complete_work_session", {
    ticketId: "#1",
    summary: bad("summary"),
    branch: bad("branch"),
    commit: bad("commit"),
    tests: [{ command: bad("command"), passed: true }],
  });
  await expectInert("/tickets/1", "reason summary branch commit");
  await expectInert(`${at}/review`, "summary evidence commit reason");
  await expectInert("/workspace", "admin");
  await page.getByRole("link", { name: path }).first().click();
  const href = await page.getByRole("link", { name: "Download" }).getAttribute("href");
  expect((await page.request.get(href)).headers()["content-type"]).toContain("text/plain");
  await expectInert(page.url(), "admin");
  await page.getByRole("link", { name: "Changes in" }).click();
  await shows(page.getByRole("main"), "became-required");
  await expectInert(page.url(), "admin");
  expect(site.requests).toEqual([]);
});

test("Markdown is drawn, and text that would stall its parser is shown plain", async () => {
  const { agent, tokens } = await service.newProject();
  const { url } = await otherOrigin();
  const deep = `${">".repeat(30_000)} deep`;
  await readyPlan(agent, [
    ticket("a", { description: `**Bold** and [a link](${url}/page)\n\n| A |\n|---|\n| cell |\n\n- [x] done` }),
    ticket("b", { description: deep }),
  ]);
  const page = await open(tokens.write, "/tickets/1");
  await shows(page.locator(".prose strong"), "Bold");
  await shows(page.getByRole("cell"), "cell");
  expect(await page.getByRole("link", { name: "a link" }).getAttribute("rel")).toBe("noopener noreferrer");

  await page.goto("/tickets/2");
  await shows(page.getByRole("main"), deep);
  await page.locator(".prose > p:not(.verbatim)", { hasText: "It works" }).waitFor();
  await shows(page.getByRole("main"), deep);
});
