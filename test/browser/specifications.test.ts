// A lead plans a specification, follows its columns and reviews it.
import { expect, test } from "vitest";
import { draftPlan, finish, readyPlan, statusOf, ticket } from "../harness/plans.js";
import {
  button,
  confirm,
  isAt,
  lacks,
  main,
  overflows,
  pathOf,
  region,
  seriousFaults,
  shows,
  submit,
  useBoard,
  visit,
} from "./browser.js";

const { service, open } = useBoard();

const change = (client, operation, args) => client.call("ticket", { operation, ...args });

const tab = (page, name) =>
  page.getByRole("navigation", { name: "Specification", exact: true }).getByRole("link", { name });
const cardsOf = (page) => expect.poll(() => page.locator(".card > a").allInnerTexts());
const stateOf = async (client, id) => (await client.call("get", { type: "specification", id })).status;

test("a specification is made, planned through its gate, and reopened", async () => {
  const { agent, tokens } = await service.newProject();
  await change(agent, "create", { title: "Loose" });
  const page = await open(tokens.write);
  await button(page, "New specification").first().click();
  await confirm(page, "Create specification", { Title: "Log out", Goals: "- One click", Repository: "acme/web" });
  const findings = region(page, "Gate findings");
  await shows(findings, "Add an epic, or let an agent plan it");
  await button(page, "Complete planning…").click();
  await shows((await submit(page, "Complete planning")).getByRole("alert"), "The specification has no epics");
  await page.keyboard.press("Escape");

  await page.getByText("No description.", { exact: true }).click();
  await page.getByLabel("Description", { exact: true }).fill("End a session");
  await button(page, "Save").click();
  await button(page, "Add goal").click();
  await page.keyboard.type("No cookie stays\n");
  await shows(region(page, "Goals"), "No cookie stays");
  for (const Title of ["Server", "A mistake"]) {
    await button(page, "Add epic").click();
    await confirm(page, "Add epic", { Title, Description: "Its part" });
  }
  await button(page, "Delete…").last().click();
  await confirm(page, "Delete");
  await button(page, "Add a ticket…").click();
  await confirm(page, "Add ticket", { Title: "Route", Description: "POST /out", "Acceptance criteria": "It ends" });
  await shows(findings, '#2 "Route" has no steps');
  expect(await findings.innerText()).not.toMatch(/[a-z]_[a-z]|[a-z][A-Z]/);
  expect(await seriousFaults(page)).toEqual([]);
  await button(findings.getByRole("listitem").filter({ hasText: "no steps" }), "Waive…").click();
  await confirm(page, "Waive", { "Why this is fine": "It is one line" });
  await button(page, "Complete planning…").click();
  await confirm(page, "Complete planning");

  const { status, repository, specificationId: id } = await agent.call("get", { type: "ticket", id: "#2" });
  expect([status, repository, pathOf(page)]).toEqual(["ready", "acme/web", `/specifications/${id}/plan`]);
  expect(await agent.call("get", { type: "specification", id })).toMatchObject({
    description: "End a session",
    goals: ["One click", "No cookie stays"],
  });
  await button(page, "Reopen planning…").click();
  await confirm(page, "Reopen planning");
  expect([await stateOf(agent, id), await statusOf(agent, "#2")]).toEqual(["planning", "pending"]);
});

test("filters find a number and a repository, and survive the tabs and Back", async () => {
  const { agent, tokens } = await service.newProject();
  const tickets = [..."abcdefghijklm"].map((key) => ticket(key, key === "c" ? { repository: "acme/app" } : {}));
  const at = `/specifications/${(await readyPlan(agent, tickets)).specificationId}`;
  await change(agent, "cancel", { ticketId: "#13", reason: "Not needed" });
  const page = await open(tokens.write, at);
  await shows(main(page), "Ticket a");
  await lacks(main(page), "Ticket m");
  await page.getByLabel("1 cancelled").check();
  await shows(region(page, "Cancelled"), "Ticket m");
  await page.getByLabel("1 cancelled").uncheck();
  for (const [typed, found] of [
    ["#13", "#13 Ticket m"],
    ["#12", "#12 Ticket l"],
  ]) {
    await page.getByLabel("Search tickets").fill(typed);
    await cardsOf(page).toEqual([found]);
  }

  await button(page, "Clear filters").click();
  await page.getByLabel("Repository").selectOption("acme/app");
  await page.getByLabel("Search tickets").fill("ticket");
  for (const name of ["Graph", "Plan", "Tickets"]) await tab(page, name).click();
  await shows(page.locator(".card").first(), "acme/app");
  await page.getByRole("link", { name: "Ticket c" }).click();
  await shows(main(page), "Build c");
  await page.goBack();
  await cardsOf(page).toEqual(["#3 Ticket c"]);
  await isAt(page, `${at}?repository=acme%2Fapp&q=ticket`);
});

test("a merging ticket shows its pull request and checks, and whose word each result is", async () => {
  const { agent, newClient } = await service.newProject({ mergeGate: true });
  const { ids, specificationId } = await readyPlan(agent, [ticket("a"), ticket("b")]);
  const ci = await newClient("ci", "pipeline");
  const check = (commit, passed) =>
    change(ci, "check", { ticketId: ids.a, commit, name: "lint", passed, output: "3 files" });
  await finish(agent, ids.a, { branch: "work-a", commit: "1111111" });
  await agent.call("link_pull_request", { ticketId: ids.a, url: "https://github.com/acme/api/pull/42" });
  const page = await open(ci.token, `/specifications/${specificationId}`);
  await shows(region(page, "Merging"), "acme/api#42\nNo checks yet");
  await check("1111111", false);
  await shows(region(page, "Ready"), "Ticket a");
  await page.getByRole("link", { name: "Ticket a" }).click();
  await shows(main(page), "It came back");
  await page.goBack();
  await finish(agent, ids.a, { branch: "work-a", commit: "2222222" });
  await check("2222222", true);
  await shows(region(page, "Merging"), "1 check passed");
  expect(await seriousFaults(page)).toEqual([]);

  await page.getByRole("link", { name: "Ticket a" }).click();
  await shows(region(page, "Tests"), "npm test\nreported\nlint\nverified\nby pipeline on 2222222");
  await shows(region(page, "Tests"), "1 check on other commits");
  await shows(region(page, "Attempts"), "reported");
  await button(page, "Mark as merged…").click();
  await confirm(page, "Mark as merged", { Commit: "3333333" });
  await finish(agent, ids.b, { noChange: true });
  await visit(page, `/specifications/${specificationId}/review`);
  for (const text of ["npm test\nreported\nlint\nverified", "Merged as\n3333333", "Completed without a commit"])
    await shows(main(page), text);
});

test("each ticket goes back with its own note, and the second review shows what was asked and dropped", async () => {
  const { agent, tokens } = await service.newProject();
  const { ids, specificationId } = await readyPlan(agent, [ticket("a"), ticket("b"), ticket("c")]);
  for (const id of Object.values(ids)) await finish(agent, id);
  const page = await open(tokens.write, `/specifications/${specificationId}/review`);
  await button(page, "Ask for changes").click();
  for (const key of "abc") await page.getByRole("dialog").getByLabel(`Ticket ${key}`).check();
  const dialog = await submit(page, "Send back", {
    "What must change in #1": "Rename it",
    "What must change in #3": "No",
  });
  await shows(dialog.getByRole("listitem").nth(1).getByRole("alert"), "Say what must change");
  expect(await seriousFaults(page)).toEqual([]);
  await dialog.getByLabel("Ticket c").uncheck();
  await confirm(page, "Send back", { "What must change in #2": "Test it" });
  const { items } = await agent.call("list", { type: "tickets" });
  expect(items.map(({ reviewNotes }) => reviewNotes)).toEqual([["Rename it"], ["Test it"], []]);

  await change(agent, "edit", { ticketId: ids.a, removeTests: ["npm test"] });
  await finish(agent, ids.a);
  await change(agent, "cancel", { ticketId: ids.b, reason: "Too hard" });
  await shows(region(page, "Dropped"), "Too hard");
  await shows(region(page, "Dropped"), "Test removed\n#1 Ticket a");
  await shows(main(page), "What was asked\n\nRename it");
});

test("Approve, left open while the work changes, is refused and shows what was not seen", async () => {
  const { agent, tokens } = await service.newProject();
  const { ids, specificationId } = await readyPlan(agent, [ticket("a"), ticket("b")]);
  for (const id of Object.values(ids)) await finish(agent, id);
  const page = await open(tokens.admin, `/specifications/${specificationId}/review`);
  await button(page, "Approve").click();
  for (const summary of ["Rewrote it", "Rewrote it again"]) {
    await change(agent, "reopen", { ticketId: ids.b, reason: "It was wrong" });
    await finish(agent, ids.b, { summary });
    const dialog = await submit(page, "Approve", { Notes: "Fine" });
    await shows(dialog, summary);
    await shows(dialog.getByRole("alert"), "changed while you had it open");
    await lacks(dialog, "Ticket a");
    expect(await stateOf(agent, specificationId)).toBe("ready_for_review");
  }
  await confirm(page, "Approve");
  expect(await stateOf(agent, specificationId)).toBe("reviewed");
});

test("long names, titles, paths and notes are whole, and stay text", async () => {
  const { agent, admin, tokens, newClient } = await service.newProject();
  const long = (mark) => `<img src=x onerror=alert(1)> ${"W".repeat(90)} ${mark}`;
  const source = { format: "beads", name: long("tracker"), id: long("source"), url: "https://example.com/1" };
  const { ids, specificationId } = await draftPlan(agent, [
    ticket("a", { title: long("title"), source, assignee: long("assignee"), repository: long("repository") }),
    ticket("b", { title: long("dependent"), dependsOn: ["a"], tags: [long("tag")] }),
    ticket("2"),
    ticket("3"),
  ]);
  await agent.call("complete_planning_session", { specificationId });
  for (const key of ["2", "3"])
    await agent.call("start_work_session", { ticketId: ids[key], agent: `claude-code-backend-${key}` });
  await change(admin, "comment", { ticketId: ids.a, text: long("comment"), agent: long("author") });
  const files = [{ path: long("path"), action: "created" }];
  await finish(agent, ids.a, { files, awaitMerge: true, branch: long("branch"), commit: "1111111" });
  const check = { ticketId: ids.a, commit: "1111111", name: long("check"), passed: true };
  await change(await newClient("ci", long("pipeline")), "check", check);
  await change(admin, "cancel", { ticketId: ids.b, reason: long("reason") });

  const at = `/specifications/${specificationId}`;
  const page = await open(tokens.admin, at);
  const views = {
    [at]: ["claude-code-backend-2", "claude-code-backend-3", long("branch")],
    "/tickets/1": "title source tracker assignee repository dependent comment author path branch check pipeline"
      .split(" ")
      .map(long),
    "/tickets/2": ["tag", "reason"].map(long),
    [`${at}/review`]: ["title", "dependent", "reason", "source", "path", "check"].map(long),
  };
  /** The texts that no box cuts short. */
  const wholeTexts = () =>
    main(page).evaluate((view) => {
      const isCut = (box) =>
        box.matches(".truncate, .clamp, .badge") &&
        (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight);
      const copy = view.cloneNode(true);
      const boxes = [...view.querySelectorAll("*")];
      const copies = [...copy.querySelectorAll("*")];
      for (const [index, box] of boxes.entries()) if (isCut(box) || box.matches("option")) copies[index].remove();
      return copy.textContent;
    });
  for (const width of [1280, 375]) {
    await page.setViewportSize({ width, height: 720 });
    for (const [path, texts] of Object.entries(views)) {
      await visit(page, path);
      for (const text of texts) await expect.poll(wholeTexts, { message: path }).toContain(text);
      expect([await overflows(page), await page.locator("main img").count()], path).toEqual([false, 0]);
    }
  }
});

test("the review names a task's source, with its id only where a person would know it", async () => {
  const { agent, tokens } = await service.newProject();
  const from = (format, name, id) => ({ source: { format, name, id } });
  const { specificationId } = await readyPlan(agent, [
    ticket("a", from("markdown", "shop/plan.md", "b87efe7c850e")),
    ticket("b", from("openspec", "add-refunds", "b87efe7c850e~2")),
    ticket("c", from("spec-kit", "001-cart", "T012")),
  ]);
  const page = await open(tokens.write, `/specifications/${specificationId}/review`);
  for (const source of ["shop/plan.md", "add-refunds", "T012 in 001-cart"])
    await shows(main(page), `Imported from ${source}`);
  await lacks(main(page), "b87efe7c850e");
});
