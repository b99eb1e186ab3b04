import { expect, test } from "vitest";
import { finish, readyPlan, statusOf, ticket } from "../harness/plans.js";
import { button, confirm, isAt, lacks, problemOf, region, shows, submit, useBoard, visit } from "./browser.js";

const { service, open } = useBoard();

test("the columns follow agents without a reload, through a lapsed lease and an outage", async () => {
  const { agent, tokens, configure } = await service.newProject();
  const { ids, specificationId } = await readyPlan(agent, [ticket("a"), ticket("b", { dependsOn: ["a"] })]);
  const page = await open(tokens.write, `/specifications/${specificationId}`);
  await shows(region(page, "Pending"), "Ticket b");
  await finish(agent, ids.a);
  await shows(region(page, "Ready"), "Ticket b");

  await agent.call("start_work_session", { ticketId: ids.b, agent: "worker-7" });
  await shows(region(page, "Active"), "worker-7");
  await configure({ leaseSeconds: 2 });
  await agent.call("action_work_session", { ticketId: ids.b, notes: "The last word" });
  await shows(region(page, "Ready"), "Ticket b");

  await configure({ leaseSeconds: 600 });
  await page.context().setOffline(true);
  await shows(page.locator("body"), "Reconnecting");
  await shows(region(page, "Done"), "Ticket a");
  await finish(agent, ids.b);
  await page.context().setOffline(false);
  await shows(region(page, "Done"), "Ticket b");
  await lacks(page.locator("body"), "Reconnecting");
});

test("a refused ticket keeps what was typed, and is added once it is mended", async () => {
  const { agent, tokens } = await service.newProject();
  const { specificationId, ids } = await readyPlan(agent, [ticket("a")]);
  const page = await open(tokens.write, `/specifications/${specificationId}`);
  await button(page, "Add ticket").click();
  const dialog = await submit(page, "Add ticket", { Title: "Log out", Description: "Ends it", "Depends on": "#99" });
  await shows(problemOf(dialog, "Depends on"), "This project has no ticket #99.");
  await submit(page, "Add ticket", { "Depends on": "1, " });
  await shows(dialog.getByRole("alert").first(), "needs a criterion");
  await shows(dialog.getByRole("alert").last(), "needs a step");
  await confirm(page, "Add ticket", { "Acceptance criteria": "- No cookie\n\n 2. No cache ", Steps: "Add the route" });

  await region(page, "Pending").getByRole("link", { name: "Log out" }).click();
  await page.getByRole("combobox", { name: "Priority" }).selectOption("critical");
  await isAt(page, "/tickets/2");
  await expect
    .poll(() => agent.call("get", { type: "ticket", id: "#2" }))
    .toMatchObject({
      title: "Log out",
      description: "Ends it",
      priority: "critical",
      dependsOn: [ids.a],
      acceptanceCriteria: [{ description: "No cookie" }, { description: "No cache" }],
    });
});

test("the overview answers a question and releases a claim", async () => {
  const { agent, tokens } = await service.newProject();
  const { ids } = await readyPlan(agent, [ticket("a"), ticket("b")]);
  for (const ticketId of [ids.a, ids.b]) await agent.call("start_work_session", { ticketId, agent: "worker-7" });
  await agent.call("action_work_session", { ticketId: ids.a, blockReason: "No API key" });
  const page = await open(tokens.admin);
  await shows(region(page, "Needs you"), "No API key");

  await button(page, "Answer").click();
  await confirm(page, "Answer", { "Your answer": "It is in the vault" });
  await button(page, "Release").click();
  await confirm(page, "Release");
  expect([await statusOf(agent, ids.a), await statusOf(agent, ids.b)]).toEqual(["ready", "ready"]);
  await shows(region(page, "Needs you"), "Nothing waits");
  await shows(region(page, "Recent activity"), "It is in the vault");
});

test("a review is sent back, then approved and completed", async () => {
  const { agent, tokens } = await service.newProject();
  const { ids, specificationId } = await readyPlan(agent, [ticket("a"), ticket("b")]);
  await finish(agent, ids.a, { files: [{ path: "stray.ts", action: "created" }] });
  await finish(agent, ids.b);
  const page = await open(tokens.admin);
  await region(page, "Needs you").getByRole("link", { name: "Feature" }).click();
  await shows(page.getByRole("main"), "Changed but not planned: stray.ts");

  await button(page, "Ask for changes").click();
  const dialog = await submit(page, "Send back", { "For all of them": "Remove the stray file" });
  await shows(dialog.getByRole("alert"), "at least one ticket");
  await dialog.getByLabel("Ticket a").check();
  await confirm(page, "Send back");
  expect(await agent.call("get", { type: "ticket", id: ids.a })).toMatchObject({
    reviewNotes: ["Remove the stray file"],
  });
  expect(await statusOf(agent, ids.b)).toBe("done");

  await finish(agent, ids.a);
  await button(page, "Approve").click();
  await confirm(page, "Approve");
  await button(page, "Complete").click();
  await shows(page.getByRole("main"), "This specification is complete");
  expect((await agent.call("get", { type: "specification", id: specificationId })).status).toBe("completed");
});

test("feedback is resolved", async () => {
  const { agent, tokens } = await service.newProject();
  await agent.call("feedback", { operation: "submit", category: "bug", summary: "The wrong region" });
  const page = await open(tokens.write, "/feedback");
  await button(page, "Resolve").click();
  await confirm(page, "Resolve");
  await shows(page.getByRole("main"), "No open feedback");
  await page.getByRole("link", { name: "Resolved" }).click();
  await shows(page.getByRole("main"), "The wrong region");
});

test("a ticket's controls follow the role, and who holds the ticket", async () => {
  const { agent, tokens, newClient } = await service.newProject();
  const { ids } = await readyPlan(
    agent,
    ["open", "held", "merging"].map((key) => ticket(key)),
  );
  await agent.call("start_work_session", { ticketId: ids.held });
  await finish(agent, ids.merging, { awaitMerge: true, branch: "work", commit: "9fceb02" });
  const watched = ["Edit title", "Split…", "Cancel ticket…", "Reopen…", "Release", "Mark as merged…", "Comment"];

  async function controlsOf(token) {
    const page = await open(token);
    const found = [];
    for (const number of [1, 2, 3]) {
      await visit(page, `/tickets/${number}`);
      await shows(page.getByRole("main"), ["Ready", "lease", "Waits for its merge"][number - 1]);
      const counts = await Promise.all(watched.map((name) => button(page.getByRole("main"), name).count()));
      found.push(watched.filter((_, index) => counts[index] > 0).join(", "));
    }
    return found;
  }
  const editing = "Edit title, Split…, Cancel ticket…";
  const merging = "Cancel ticket…, Reopen…, Mark as merged…, Comment";
  expect(await controlsOf((await newClient("read")).token)).toEqual(["", "", ""]);
  expect(await controlsOf(tokens.write)).toEqual([`${editing}, Comment`, "Comment", "Reopen…, Comment"]);
  expect(await controlsOf((await newClient("ci")).token)).toEqual([`${editing}, Comment`, "Comment", merging]);
  expect(await controlsOf(tokens.admin)).toEqual([`${editing}, Comment`, `${editing}, Release, Comment`, merging]);
});
