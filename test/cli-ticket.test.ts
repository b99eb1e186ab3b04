import { userInfo } from "node:os";
import { describe, expect, it } from "vitest";
import { folderWith, shell } from "./harness/command.js";
import { claimedChange } from "./harness/contracts.js";
import { breaking } from "./harness/documents.js";
import { readyPlan, ticket } from "./harness/plans.js";
import { useService } from "./harness/service.js";

const service = useService();
const as = (token, folder?) => shell({ SPECYARD_URL: service.url, SPECYARD_TOKEN: token }, folder);
const get = (client, id) => client.call("get", { type: "ticket", id });

async function projectWith(...titles) {
  const project = await service.newProject();
  for (const title of titles) await project.agent.call("ticket", { operation: "create", title });
  return { ...project, cli: as(project.tokens.write) };
}

describe("specyard ticket", () => {
  it("files, edits and shows a ticket", async () => {
    const { agent, cli } = await projectWith();
    expect(await cli.text("ticket", "create", "Fix the typo")).toBe("Created #1 Fix the typo (ready)\n");
    const options = ["--criterion", "A", "--criterion", "B", "--step", "S", "--test", "npm test", "--minutes", "30"];
    const created = await cli.json("ticket", "create", "--depends-on", "1", "Red\x1b[31m", ...options, "--tag", "x");
    expect(created.ticket).toMatchObject({ status: "pending", estimatedMinutes: 30, testCommands: ["npm test"] });
    const edits = ["--priority", "high", "--remove-criterion", "ac-0", "--description", "One\nTwo", "--clear", "tags"];
    await cli.text("ticket", "edit", "#2", ...edits);
    expect(await get(agent, "#2")).toMatchObject({ priority: "high", tags: [], acceptanceCriteria: [{ id: "ac-1" }] });
    const shown = await cli.text("ticket", "show", "2");
    expect(shown).toContain("#2 Red\\u001b[31m\n");
    expect(shown).toContain("Description\n  One\n  Two\n\nDepends on\n  #1  ready  Fix the typo\n");
    expect(shown).toContain("Criteria\n  [ ] ac-1 B\n\nSteps\n  [ ] S\n\nTests\n  npm test  not run\n");
  });

  it("cancels, reopens, splits and lists", async () => {
    const { cli } = await projectWith("Large");
    expect(await cli.text("ticket", "cancel", "1", "Not needed")).toBe("Cancelled #1 Large (cancelled)\n");
    expect(await cli.error("ticket", "split", "1", "A")).toMatch(/is cancelled.*specyard ticket reopen 1/);
    expect(await cli.text("ticket", "reopen", "1", "Needed")).toBe("Reopened #1 Large (ready)\n");
    expect(await cli.text("ticket", "split", "1", "A", "B")).toBe("Split into\n  #2  ready  A\n  #3  ready  B\n");
    expect(await cli.text("ticket", "list")).toBe("#2  ready  medium  A\n#3  ready  medium  B\n");
  });

  it("splits a ticket of a plan by a file of parts", async () => {
    const { agent, tokens } = await service.newProject();
    await readyPlan(agent, [ticket("a")]);
    const rest = "acceptanceCriteria: [Works], steps: [Do it]";
    const parts = `\uFEFF- {key: a, title: First, ${rest}}\r\n- {title: Second, dependsOn: [a], ${rest}}\r\n`;
    const cli = as(tokens.write, await folderWith({ "parts.yaml": parts, "one.yaml": "title: First" }));
    const bare = await cli.run("ticket", "split", "1", "First", "Second");
    expect(bare).toMatchObject({ code: 1, stderr: expect.stringMatching(/no acceptance criteria.*--parts/s) });
    expect(await cli.error("ticket", "split", "1", "--parts", "one.yaml")).toMatch(/one.yaml must be a list/);
    const { tickets } = await cli.json("ticket", "split", "1", "--parts", "parts.yaml");
    expect(tickets).toMatchObject([{ title: "First" }, { title: "Second", dependsOn: [tickets[0].id] }]);
  });

  it("reaches a holder that shares the token, and leaves its ticket to it", async () => {
    const { agent, cli } = await projectWith("Held");
    const { sessionId } = await agent.call("start_work_session", { ticketId: "#1", agent: "worker" });
    await cli.text("ticket", "comment", "1", "Use the limiter");
    const { newComments } = await agent.call("action_work_session", { ticketId: "#1", sessionId, notes: "Busy" });
    expect(newComments).toMatchObject([{ author: userInfo().username, text: "Use the limiter" }]);
    expect(await cli.error("ticket", "cancel", "1", "No")).toMatch(/worker holds.*specyard ticket comment 1/);
  });

  it("answers the question that status shows", async () => {
    const { agent, cli } = await projectWith("Retention");
    const { sessionId } = await agent.call("start_work_session", { ticketId: "#1" });
    await agent.call("action_work_session", { ticketId: "#1", sessionId, blockReason: "14 or 30 days?" });
    expect(await cli.text("status")).toMatch(/Needs a person \(1\)\n +#1 Retention asks: 14 or 30 days\?\n +http/);
    expect(await cli.text("ticket", "list")).toBe("#1  pending  medium  Retention (blocked)\n");
    expect(await cli.error("ticket", "answer", "1", "14", "--question", "cmt_99")).toMatch(/now waits on this: 14 or/);
    await cli.text("ticket", "answer", "1", "30 days", "--as", "support");
    expect(await cli.text("ticket", "show", "1")).toContain("support (answer)\n    30 days");
    expect(await cli.error("ticket", "answer", "1", "14")).toMatch(/no open question.*specyard ticket comment 1/);
  });

  it("shows a breaking change, which only an admin can decline or approve", async () => {
    const { propose, tokens } = await claimedChange(service);
    const admin = as(tokens.admin);
    expect(await admin.error("ticket", "approve", "1", "Fine")).toMatch(/no proposed change.*specyard status lists/);
    await propose(breaking());
    expect(await admin.text("ticket", "show", "1")).toMatch(/\(proposed, needs approval\)\n +1 change: 1 breaking/);
    expect(await as(tokens.write).error("ticket", "approve", "1", "Fine")).toMatch(/takes a token with the role admin/);
    expect(await admin.text("ticket", "decline", "1", "The app reads it")).toMatch(/^Declined/);
    expect(await admin.text("ticket", "approve", "1", "It no longer does")).toMatch(/^Approved:\n {2}\S+: .*removed/);
    expect(await admin.text("ticket", "show", "1")).toMatch(
      /\(proposed\).*by admin: It no longer does.*The app reads it/s,
    );
  });

  it.each([
    [["show", "9"], /no ticket "9"\. Find its number with: specyard ticket list\n/],
    [["edit", "1", "--depends-on", "9"], /: --depends-on: This project has no ticket "9"\. Find its number/],
    [["create", "A", "--not-before", "soon"], /: Nothing was changed: --not-before must be a day or a time[^{]*$/],
    [["edit", "1"], /Say what to change/],
    [["split", "1"], /Give either a title/],
  ])("tells a person what is wrong with %j", async (args, message) => {
    const { cli } = await projectWith("One");
    expect(await cli.error("ticket", ...args)).toMatch(message);
  });
});

it("counts merging and cancelled tickets in status, and keeps the fields of its JSON", async () => {
  const { agent, cli } = await projectWith("Dropped", "Submitted");
  await agent.call("ticket", { operation: "cancel", ticketId: "#1", reason: "No" });
  const { sessionId } = await agent.call("start_work_session", { ticketId: "#2" });
  const submission = { summary: "Done", awaitMerge: true, branch: "fix", commit: "a".repeat(40) };
  await agent.call("complete_work_session", { ticketId: "#2", sessionId, ...submission });
  expect(await cli.text("status")).toContain(
    "1 ticket: 0 done, 0 active, 0 ready, 0 pending, 1 merging (and 1 cancelled)",
  );
  expect(await cli.text("status")).toContain("Waiting for a merge\n  #2 Submitted  fix\n");
  expect(await cli.text("ticket", "show", "2")).toMatch(/Branch +fix\n +Commit +a{7}\n/);
  expect(Object.keys(await cli.json("status")).join(" ")).toBe(
    "project ticketCount counts specifications approvals active blockers ready attention merging",
  );
});
