import { expect, test } from "vitest";
import { breaking, petsApi } from "../harness/documents.js";
import { finish, readyPlan, statusOf, ticket } from "../harness/plans.js";
import { button, confirm, isAt, lacks, loseAnswer, pathOf, region, shows, submit, useBoard } from "./browser.js";

const { service, open } = useBoard();

const rowOf = (page, text) => region(page, "Needs you").getByRole("listitem").filter({ hasText: text });

async function ask(agent, ticketId, blockReason) {
  await agent.call("start_work_session", { ticketId });
  await agent.call("action_work_session", { ticketId, blockReason });
}

test("every kind of need is settled where it stands", async () => {
  const { id, agent, admin, tokens, newClient } = await service.newProject({ maxAttempts: 1 });
  const ci = await newClient("ci");
  for (const path of ["api.json", "other.json"])
    await ci.call("workspace", { operation: "put", path, content: petsApi() });
  const changesApi = { contracts: [{ path: "api.json", role: "changes" }] };
  const { ids } = await readyPlan(agent, [
    ticket("asks"),
    ticket("fails"),
    ticket("breaks", changesApi),
    ticket("merges"),
    ticket("dies"),
  ]);
  await ask(agent, ids.asks, "Which region?");
  await agent.call("start_work_session", { ticketId: ids.fails });
  await agent.call("action_work_session", { ticketId: ids.fails, failure: "Out of memory" });
  await agent.call("start_work_session", { ticketId: ids.breaks });
  await agent.call("workspace", { operation: "put", path: "api.json", content: breaking(), ticketId: ids.breaks });
  await finish(agent, ids.merges, { awaitMerge: true, branch: "late", commit: "abc1234" });
  await service.database.write(id, ({ db }) =>
    db.execute("update tickets set submitted_at = now() - interval '2 days' where stage = 'merging'").execute(),
  );
  await agent.call("start_work_session", { ticketId: ids.dies, agent: "mayfly", leaseSeconds: 1 });
  await ci.call("workspace", { operation: "guard", path: "other.json" });
  await ci.call("workspace", { operation: "put", path: "other.json", content: breaking() });
  const reviewed = await readyPlan(agent, [ticket("done")]);
  await finish(agent, reviewed.ids.done);

  const page = await open(tokens.admin);
  for (const [text, opens, submits, fields] of [
    ["Which region?", "Answer", "Answer", { "Your answer": "Frankfurt" }],
    ["Out of memory", "Clear block", "Clear block"],
    ["Proposes a breaking change", "Approve…", "Approve", { "Why this is safe": "No client reads it" }],
    ["Waited over a day", "Mark as merged…", "Mark as merged", { Commit: "def5678" }],
    ["Abandoned by mayfly", "Cancel ticket…", "Cancel ticket", { Reason: "Not needed" }],
    ["broke other.json", "Acknowledge…", "Acknowledge"],
    ["waits for its review", "Approve…", "Approve"],
  ]) {
    await button(rowOf(page, text), opens).click();
    await confirm(page, submits, fields);
    await lacks(region(page, "Needs you"), text);
  }
  await shows(region(page, "Needs you"), "Nothing waits for you");
  expect([pathOf(page), (await admin.call("get_report", { type: "attention" })).total]).toEqual(["/", 0]);
  const statuses = await Promise.all([ids.fails, ids.merges, ids.dies].map((each) => statusOf(agent, each)));
  expect(statuses).toEqual(["ready", "done", "cancelled"]);
});

test("an agent that dies moves from those at work to what needs you", async () => {
  const { agent, tokens, configure } = await service.newProject();
  await readyPlan(agent, [ticket("a")]);
  const page = await open(tokens.write);
  await shows(region(page, "Agents at work"), "No agent");
  await agent.call("start_work_session", { agent: "mayfly" });
  await shows(region(page, "Agents at work"), "mayfly");
  await configure({ leaseSeconds: 1 });
  await agent.call("action_work_session", { ticketId: "#1", notes: "The last word" });
  await shows(region(page, "Needs you"), "Abandoned by mayfly");
  await lacks(region(page, "Agents at work"), "mayfly");
});

test("a project with only a question stays on the overview, where a lost answer is sent again and counts once", async () => {
  const { agent, tokens } = await service.newProject();
  const { id } = await agent.call("feedback", {
    operation: "submit",
    category: "question",
    summary: "Gift cards too?",
    details: "No ticket covers them",
  });
  const page = await open(tokens.write);
  await button(rowOf(page, "Gift cards too?"), "Answer").click();
  const dialog = await submit(page, "Answer", { "Your answer": "   " });
  await shows(dialog, "No ticket covers them");
  await shows(dialog.locator(".field", { hasText: "Your answer" }), "Fill this in");

  await loseAnswer(page, "**/tools/ticket*");
  await dialog.getByLabel("Make a ticket").check();
  await submit(page, "Answer", { "Your answer": "Yes, later" });
  await shows(dialog, "cannot be reached");
  await confirm(page, "Answer");
  const { items } = await agent.call("list", { type: "tickets" });
  expect(items).toMatchObject([{ title: "Gift cards too?" }]);
  expect(await agent.call("feedback", { operation: "get", id })).toMatchObject({
    answer: "Yes, later",
    ticketId: items[0].id,
  });
  await isAt(page, "/");
  await page.goto("/feedback?status=resolved");
  await shows(page.getByRole("main"), "Yes, later");
});

test("an answer does not replace one that was given while its dialog was open", async () => {
  const { agent, tokens } = await service.newProject();
  const { id } = await agent.call("feedback", { operation: "submit", category: "question", summary: "Email?" });
  const page = await open(tokens.write, "/feedback");
  await button(page, "Answer").click();
  await agent.call("feedback", { operation: "resolve", id, answer: "Never" });
  await shows(await submit(page, "Answer", { "Your answer": "Always" }), "while you had it open: Never");
  expect((await agent.call("feedback", { operation: "get", id })).answer).toBe("Never");
});

test("a filled dialog asks before Esc or a click outside closes it", async () => {
  const { agent, tokens } = await service.newProject();
  await readyPlan(agent, [ticket("a")]);
  const page = await open(tokens.write);
  const dialog = page.getByRole("dialog");
  await button(page, "New ticket").click();
  await page.keyboard.press("Escape");
  await dialog.waitFor({ state: "detached" });

  await button(page, "New ticket").click();
  await page.keyboard.type("Half a thought");
  for (let presses = 0; presses < 4; presses++) await page.keyboard.press("Escape");
  await page.mouse.click(5, 700);
  await shows(dialog, "Discard what you have typed?");
  expect(await dialog.getByLabel("Title").inputValue()).toBe("Half a thought");
  await confirm(page, "Discard");
  expect((await agent.call("list", { type: "tickets" })).total).toBe(1);
});

test("by keyboard alone, a ticket is created, opened, commented on, and its question answered", async () => {
  const { agent, tokens } = await service.newProject();
  const page = await open(tokens.write, "/activity");
  const { keyboard } = page;
  async function tabTo(control) {
    await control.waitFor();
    const hasFocus = () => control.evaluate((element) => element === document.activeElement);
    for (let presses = 0; presses < 60 && !(await hasFocus()); presses++) await keyboard.press("Tab");
    expect(await hasFocus()).toBe(true);
  }
  await page.getByRole("heading", { name: "Activity" }).waitFor();
  await keyboard.type("cFix the footer\n");
  await isAt(page, "/tickets/1");
  await tabTo(page.getByRole("textbox", { name: "Comment" }));
  await keyboard.type("Only on phones");
  await keyboard.press("Control+Enter");
  const thread = async () =>
    (await agent.call("list", { type: "comments", ticketId: "#1" })).items.map(({ text }) => text);
  await expect.poll(thread).toContain("Only on phones");

  await ask(agent, "#1", "Which phones?");
  await keyboard.press("Tab");
  await keyboard.type("go");
  await tabTo(button(rowOf(page, "Which phones?"), "Answer"));
  await keyboard.press("Enter");
  await keyboard.type("All of them");
  await keyboard.press("Control+Enter");
  await shows(region(page, "Needs you"), "Nothing waits for you");
  expect(await thread()).toContain("All of them");
});
