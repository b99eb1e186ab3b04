// A lead changes one ticket, while agents and other people do too.
import { expect, test } from "vitest";
import { claimedChange } from "../harness/contracts.js";
import { breaking, compatible } from "../harness/documents.js";
import { readyPlan, statusOf, ticket } from "../harness/plans.js";
import {
  button,
  confirm,
  idle,
  isAt,
  lacks,
  loseAnswer,
  main,
  pathOf,
  problemOf,
  region,
  seriousFaults,
  settled,
  shows,
  submit,
  useBoard,
  visit,
} from "./browser.js";

const { service, open } = useBoard();

const read = (client, id) => client.call("get", { type: "ticket", id });
const change = (client, operation, args) => client.call("ticket", { operation, ...args });

const thread = (page) => page.getByRole("list", { name: "Thread", exact: true });
const timesShown = async (page, text) => (await main(page).innerText()).split(text).length - 1;

async function edit(page, opener, label, text) {
  await button(page, opener).first().click();
  const field = page.getByLabel(label, { exact: true });
  await field.fill(text);
  await field.press("Control+Enter");
  await field.waitFor({ state: "detached" });
}

async function stop(agent, ticketId, how) {
  await agent.call("start_work_session", { ticketId, agent: "worker-7" });
  await agent.call("action_work_session", { ticketId, ...how });
}

test("a double click on Add ticket makes one, and so does a retry after a lost answer", async () => {
  const { agent, tokens } = await service.newProject();
  const { specificationId } = (await change(agent, "create", { title: "First" })).ticket;
  const page = await open(tokens.write, `/specifications/${specificationId}`);
  await button(page, "Add ticket").click();
  await shows(problemOf(await submit(page, "Add ticket", { Title: "  " }), "Title"), "Fill this in");
  await page.getByLabel("Title").fill("Clicked twice");
  await button(page.getByRole("dialog"), "Add ticket").dblclick();
  await shows(region(page, "Ready"), "Clicked twice");
  await page.getByRole("dialog").waitFor({ state: "detached" });

  await loseAnswer(page, "**/tools/ticket*");
  await button(page, "Add ticket").click();
  await shows(await submit(page, "Add ticket", { Title: "Sent twice" }), "cannot be reached");
  await confirm(page, "Add ticket");
  const { items } = await agent.call("list", { type: "tickets" });
  expect(items.map(({ title }) => title)).toEqual(["First", "Clicked twice", "Sent twice"]);
  expect(
    await page.getByRole("navigation", { name: "Specification", exact: true }).getByRole("link").allInnerTexts(),
  ).toEqual(["Tickets", "Graph", "Progress"]);
});

test("every field is edited in place, and emptied again", async () => {
  const { agent, tokens } = await service.newProject();
  const { operate } = await readyPlan(agent, [ticket("a", { tags: ["old", "kept"] })]);
  const { id: epicId } = await operate("create_epic", { title: "Later", description: "Not now" });
  const page = await open(tokens.write, "/tickets/1");
  const fields = { Title: "Log out", Description: "**Ends** it", Assignee: "laptop", "Deferred to": "2099-03-04" };
  for (const [label, text] of Object.entries({ ...fields, Estimate: "45", Tags: "kept, new", Repository: "acme/web" }))
    await edit(page, `Edit ${label.toLowerCase()}`, label, text);
  for (const [label, choice] of [
    ["Size", "Small"],
    ["Epic", "Later"],
  ])
    await page.getByRole("combobox", { name: label }).selectOption({ label: choice });
  for (const label of ["Criterion", "Step", "Test command"]) {
    await edit(page, `Add ${label.toLowerCase()}`, label, "added");
    await edit(page, `Edit ${label.toLowerCase()}`, label, "reworded");
  }
  await shows(main(page), "Mar 4, 2099");
  expect(await read(agent, "#1")).toMatchObject({
    title: "Log out",
    description: "**Ends** it",
    assignee: "laptop",
    status: "pending",
    estimatedMinutes: 45,
    tags: ["kept", "new"],
    repository: "acme/web",
    complexity: "small",
    epicId,
    testCommands: ["added", "reworded"],
    acceptanceCriteria: [{ description: "reworded" }, { description: "added" }],
    implementation: { steps: [{ title: "reworded" }, { title: "added" }] },
  });

  for (const label of ["Assignee", "Deferred to", "Tags"]) await edit(page, `Edit ${label.toLowerCase()}`, label, "");
  await button(page, "Edit criterion").first().click();
  await button(page, "Remove").click();
  await button(page, "Remove").waitFor({ state: "detached" });
  await button(page, "Edit criterion").click();
  await button(page, "Remove").click();
  await shows(region(page, "Acceptance criteria").getByRole("alert"), "A ticket in a running plan needs a criterion");
  const emptied = await read(agent, "#1");
  expect([emptied.status, emptied.assignee, emptied.tags, emptied.acceptanceCriteria.length]).toEqual([
    "ready",
    undefined,
    [],
    1,
  ]);
  expect(await seriousFaults(page)).toEqual([]);
});

test("an edit survives Esc and a claim, and does not overwrite another's unseen", async () => {
  const { agent, admin, tokens } = await service.newProject();
  await readyPlan(agent, [ticket("a")]);
  const page = await open(tokens.write, "/tickets/1");
  await button(page, "Edit description").press("Enter");
  const field = page.getByLabel("Description", { exact: true });
  await field.fill("Mine");
  await page.keyboard.press("Escape");
  await change(admin, "edit", { ticketId: "#1", description: "Theirs" });
  await button(page, "Save").click();
  await shows(main(page), "Someone changed this");
  await shows(main(page), "Theirs");
  expect((await read(agent, "#1")).description).toBe("Theirs");

  await admin.call("start_work_session", { ticketId: "#1", agent: "worker-7" });
  await shows(main(page), "lease");
  await button(page, "Save").click();
  await shows(page.getByRole("alert"), "worker-7 holds this ticket");
  await admin.call("action_work_session", { ticketId: "#1", release: true });
  await button(page, "Save").click();
  await field.waitFor({ state: "detached" });
  expect((await read(agent, "#1")).description).toBe("Mine");
});

test("dependencies are added by number or search, across specifications, and a wrong one is explained", async () => {
  const { agent, tokens } = await service.newProject();
  const { ids } = await readyPlan(agent, [ticket("a"), ticket("b", { dependsOn: ["a"] }), ticket("c"), ticket("d")]);
  await change(agent, "cancel", { ticketId: ids.d, reason: "Not needed" });
  const outside = (await change(agent, "create", { title: "Rotate the keys" })).ticket;
  const page = await open(tokens.write, "/tickets/1");
  await button(page, "Add dependency").click();
  const wrong = { "#99": "has no ticket #99", 2: "#1 → #2", "#4": "#4 is cancelled", rotate: "Choose a ticket below" };
  for (const [Ticket, words] of Object.entries(wrong))
    await shows(problemOf(await submit(page, "Add dependency", { Ticket }), "Ticket"), words);
  await page.getByLabel("Rotate the keys in Inbox").check();
  expect(await seriousFaults(page)).toEqual([]);
  await confirm(page, "Add dependency");
  await button(page, "Add dependency").click();
  await confirm(page, "Add dependency", { Ticket: "3" });
  await shows(region(page, "Depends on"), "Rotate the keys in Inbox");
  await button(page, "Stop waiting for #3").click();
  await lacks(region(page, "Depends on"), "Ticket c");
  expect(await read(agent, ids.a)).toMatchObject({ status: "pending", dependsOn: [outside.id] });
});

test("a ticket is split, and a part is moved, cancelled and reopened", async () => {
  const { agent, tokens } = await service.newProject();
  const steps = [{ title: "Store it", files: [{ path: "store.ts", action: "create" }] }, "Show it"];
  await readyPlan(agent, [ticket("a", { steps })]);
  const inbox = (await change(agent, "create", { title: "Loose" })).ticket.specificationId;
  const page = await open(tokens.write, "/tickets/1");
  await button(page, "Split…").click();
  const dialog = await submit(page, "Split", { "Title of part 1": "Store", "Title of part 2": "Show" });
  const first = dialog.getByRole("group", { name: "Part 1" });
  const second = dialog.getByRole("group", { name: "Part 2" });
  await shows(problemOf(second, "Steps"), "Fill this in");
  expect(await seriousFaults(page)).toEqual([]);
  await first.getByLabel("Steps").fill("Store it");
  await second.getByLabel("Steps").fill("Show it");
  await second.getByLabel("Acceptance criteria").fill("It shows");
  await confirm(page, "Split");
  const store = await read(agent, "#3");
  expect(store.implementation.steps).toMatchObject([steps[0]]);
  expect(await read(agent, "#4")).toMatchObject({ title: "Show", dependsOn: [store.id] });

  await isAt(page, "/tickets/3");
  await visit(page, "/tickets/1");
  await shows(main(page), "Split into\n#3 Store\n#4 Show");
  await page.getByRole("link", { name: "#4 Show" }).click();
  await shows(main(page), "Split from\n#1 Ticket a");
  await button(page, "Move…").click();
  await page.getByRole("dialog").getByLabel("Specification").selectOption({ label: "Inbox" });
  await confirm(page, "Move");
  await button(page, "Cancel ticket…").click();
  await shows(problemOf(await submit(page, "Cancel ticket", { Reason: " " }), "Reason"), "Fill this in");
  await confirm(page, "Cancel ticket", { Reason: "Nobody looks" });
  expect(await read(agent, "#4")).toMatchObject({ status: "cancelled", specificationId: inbox });
  await button(page, "Reopen…").click();
  await confirm(page, "Reopen", { Reason: "Support does" });
  expect([await statusOf(agent, "#4"), await timesShown(page, "Support does")]).toEqual(["pending", 1]);

  await page.getByRole("link", { name: "History" }).click();
  await shows(main(page), "Cancelled #4 Show: Nobody looks");
  expect([pathOf(page), await timesShown(page, "Loose")]).toEqual(["/tickets/4?show=history", 0]);
});

test("a comment reaches the holder, and an answer goes only to the question that was seen", async () => {
  const { agent, admin, tokens } = await service.newProject();
  const ticketId = (await readyPlan(agent, [ticket("a")])).ids.a;
  await stop(agent, ticketId, { release: true, notes: "Out of time" });
  await agent.call("start_work_session", { ticketId, agent: "worker-7" });
  const page = await open(tokens.write, "/tickets/1");
  await page.getByLabel("Comment", { exact: true }).fill("Use the limiter");
  await visit(page, "/activity");
  await page.goBack();
  await button(page, "Comment").dblclick();
  await shows(thread(page), "Use the limiter");
  await idle(page);
  expect(await timesShown(page, "Out of time")).toBe(1);
  const { newComments } = await agent.call("action_work_session", { ticketId, blockReason: "14 or 30 days?" });
  expect(newComments).toMatchObject([{ text: "Use the limiter" }]);

  await page.getByLabel("Answer or comment").fill("30");
  await change(admin, "answer", { ticketId, text: "14" });
  await stop(agent, ticketId, { blockReason: "Delete the old rows?" });
  await button(page, "Send answer").click();
  await shows(page.getByRole("alert"), "was settled while you wrote");
  await shows(thread(page), "Delete the old rows?");
  await shows(thread(page), "worker-7\nthrough");
  await page.getByLabel("Answer or comment").fill("Let me check");
  await button(page, "Comment").click();
  await shows(thread(page), "Let me check");
  await idle(page);
  expect(await statusOf(agent, ticketId)).toBe("pending");
  await page.getByLabel("Answer or comment").fill("Keep them");
  await page.keyboard.press("Control+Enter");
  await expect.poll(() => statusOf(agent, ticketId)).toBe("ready");
});

test("Clear block or Answer, left open while the block changes, is refused and shows the new one", async () => {
  const { agent, admin, tokens } = await service.newProject({ maxAttempts: 1 });
  const ticketId = (await readyPlan(agent, [ticket("a")])).ids.a;
  async function blockAnew(how) {
    await change(admin, "answer", { ticketId, text: "Go on" });
    await stop(agent, ticketId, how);
  }
  await stop(agent, ticketId, { failure: "No disk" });
  const page = await open(tokens.write, "/tickets/1");
  await button(page, "Clear block").click();
  await blockAnew({ blockReason: "Drop the table?" });
  const dialog = await submit(page, "Clear block", { "What to do differently": "Yes, do it" });
  await shows(dialog.getByRole("alert"), "changed while you had it open");
  await shows(dialog, "Drop the table?");

  await blockAnew({ blockReason: "Drop the database?" });
  await submit(page, "Answer");
  await shows(dialog, "Drop the database?");
  expect([await dialog.getByRole("textbox").inputValue(), await statusOf(agent, ticketId)]).toEqual([
    "Yes, do it",
    "pending",
  ]);
  await confirm(page, "Answer", { "Your answer": "No" });
  expect((await agent.call("start_work_session", { ticketId })).thread.at(-1)).toMatchObject({
    kind: "answer",
    text: "No",
  });
});

test("a decline is history once the ticket is redone or approved, and news of a break shows once", async () => {
  const { admin, agent, tokens, ticketId, propose, approve, complete } = await claimedChange(service);
  const decline = (reason) => admin.call("workspace", { operation: "decline", ticketId, reason });
  const page = await open(tokens.write, "/tickets/1");
  for (const [reason, goOn] of [
    ["The app reads it", () => propose(compatible())],
    ["Ask mobile first", approve],
  ]) {
    await propose(breaking().replace("Pets", reason));
    await decline(reason);
    await page.reload();
    await shows(main(page), "were declined");
    await goOn();
    await lacks(main(page), "were declined");
    await shows(thread(page), reason);
    expect(await timesShown(page, reason)).toBe(1);
  }

  await complete();
  const [{ summary }] = (await read(agent, "#2")).discoveries;
  await visit(page, "/tickets/2");
  await shows(thread(page), "The ticket that caused it");
  expect(await timesShown(page, summary.slice(0, 30))).toBe(1);
});

test("what is typed while a comment is sent stays, but not for whoever signs in next", async () => {
  const { agent, tokens } = await service.newProject();
  await readyPlan(agent, [ticket("a")]);
  const page = await open(tokens.write, "/tickets/1");
  const box = page.getByLabel("Comment", { exact: true });
  await box.fill("First");
  const typeOn = (route) => box.fill("First Second").then(() => route.continue());
  await page.route("**/tools/ticket?*", typeOn, { times: 1 });
  await button(page, "Comment").click();
  await shows(thread(page), "First");
  await expect.poll(() => box.inputValue()).toBe("Second");

  await button(page, "Sign out").click();
  await page.getByLabel("Project token").fill(tokens.admin);
  await button(page, "Sign in").click();
  expect(await box.inputValue()).toBe("");
});

test("an admin changes a held ticket's tests, and one set aside for its approval is not shown as blocked", async () => {
  const { agent, tokens, ticketId, specificationId, propose } = await claimedChange(service);
  const page = await open(tokens.admin, "/tickets/1");
  await edit(page, "Edit test command", "Test command", "npm run check");
  expect(await read(agent, ticketId)).toMatchObject({ status: "active", testCommands: ["npm run check"] });

  await propose(breaking());
  await agent.call("action_work_session", { ticketId, awaitApproval: true });
  const columns = `/specifications/${specificationId}`;
  for (const path of ["/tickets/1", "/search?q=change", "/search?q=%231", columns, `${columns}/graph`, "/"]) {
    await page.goto(path);
    await settled(page);
    await shows(main(page), "Ticket change");
    expect(await page.locator("main :not(.legend li) > .status-icon.blocked").count(), path).toBe(0);
    expect(await main(page).innerText(), path).not.toMatch(/failing|Question|Answer|Clear block/i);
  }
  await shows(region(page, "Needs you"), "Needs approval");
});
