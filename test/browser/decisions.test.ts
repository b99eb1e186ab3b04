import { expect, test } from "vitest";
import { claimedChange, path } from "../harness/contracts.js";
import { breaking, petsApi } from "../harness/documents.js";
import { button, confirm, lacks, seriousFaults, shows, submit, useBoard } from "./browser.js";

const { service, open } = useBoard();

const PROPOSAL = "/workspace/compare?ticket=1";

test.each([
  ["Approve", "Why this is safe", { approval: { reason: "As agreed" } }],
  ["Decline", "What to do instead", { needsApproval: true }],
])("%s, left open while the proposal changes, is refused and shows the new changes", async (verb, label, report) => {
  const { tokens, admin, propose, ticketId } = await claimedChange(service);
  const waiting = async () => (await admin.call("workspace", { operation: "proposals" })).total;
  await propose(breaking());
  const page = await open(tokens.admin, PROPOSAL);
  await button(page, `${verb}…`).click();
  const dialog = await submit(page, verb, { [label]: "  " });
  await shows(dialog.locator(".field").getByRole("alert"), "Fill this in");

  await propose(petsApi({ type: "string" }));
  await shows(page.getByRole("main"), "type-changed");
  await lacks(dialog, "type-changed");
  await submit(page, verb, { [label]: "As agreed" });
  await shows(dialog.getByRole("alert"), "This changed while you had it open");
  await shows(dialog, "type-changed");
  expect([await dialog.getByRole("textbox").inputValue(), await waiting()]).toEqual(["As agreed", 1]);
  expect(await seriousFaults(page)).toEqual([]);

  await confirm(page, verb);
  expect(await waiting()).toBe(0);
  expect((await admin.call("get", { type: "ticket", id: ticketId })).contractReports).toMatchObject([report]);
});

test("an admin sees another's decision before overruling it, and can change their mind twice", async () => {
  const { tokens, admin, propose, complete, ticketId } = await claimedChange(service);
  await propose(breaking());
  const page = await open(tokens.admin, PROPOSAL);
  await button(page, "Approve…").click();
  await admin.call("workspace", { operation: "decline", ticketId, reason: "The app reads name" });
  await shows(await submit(page, "Approve", { "Why this is safe": "Unused" }), "These changes were declined");
  await confirm(page, "Approve");

  await button(page, "Withdraw approval…").click();
  await confirm(page, "Withdraw approval", { "What to do instead": "Wait for the app" });
  expect((await complete()).error.message).toContain("Wait for the app");
  await button(page, "Approve…").click();
  await confirm(page, "Approve", { "Why this is safe": "The app is out" });
  expect((await complete()).result.contracts).toMatchObject([{ approval: { reason: "The app is out" } }]);
});

test("an approval that is left open while its ticket is cancelled does nothing", async () => {
  const { tokens, admin, propose, ticketId } = await claimedChange(service);
  await propose(breaking());
  const page = await open(tokens.admin, PROPOSAL);
  await button(page, "Approve…").click();
  await admin.call("ticket", { operation: "cancel", ticketId, reason: "Not needed" });
  const dialog = await submit(page, "Approve", { "Why this is safe": "Unused" });
  await shows(dialog.getByRole("alert"), "This was settled while you had it open");
  expect((await admin.call("get", { type: "ticket", id: ticketId })).contractReports).not.toMatchObject([
    { approval: {} },
  ]);
});

test("all of 92 breaking changes can be read in the approval, and the typed reason stays", async () => {
  const names = Array.from({ length: 92 }, (_, index) => `field${index}`);
  const properties = Object.fromEntries(names.map((name) => [name, { type: "string" }]));
  const files = { [path]: petsApi({ type: "object", required: names, properties }) };
  const { tokens, propose, complete } = await claimedChange(service, { files });
  await propose(petsApi({ type: "object" }));
  const page = await open(tokens.admin, PROPOSAL);
  await button(page, "Approve…").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Why this is safe").fill("Nobody reads them");
  await expect.poll(() => dialog.locator(".change").count()).toBe(92);
  const messages = await dialog.locator(".change > .row > p").allInnerTexts();
  expect(messages.map((message) => /field\d+/.exec(message)[0]).sort()).toEqual(names.toSorted());

  await dialog.locator(".place").last().click();
  await shows(dialog.locator(".source"), "field");
  await confirm(page, "Approve");
  expect((await complete()).result.contracts).toMatchObject([{ approval: { reason: "Nobody reads them" } }]);
});
