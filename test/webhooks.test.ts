import { Webhook } from "standardwebhooks";
import { describe, expect, it, onTestFinished } from "vitest";
import { pauseAfter } from "../src/domain/webhooks/queue.js";
import { http, newProject } from "./harness/client.js";
import { eventually } from "./harness/eventually.js";
import { receiver } from "./harness/loopback.js";
import { readyPlan, ticket } from "./harness/plans.js";
import { spawnServer } from "./harness/process.js";
import { startInProcess, useService } from "./harness/service.js";
import { freshEnvironment, OPERATOR_TOKEN, onPostgres } from "./harness/storage.js";

const ALLOW = { SPECYARD_OUTBOUND_ALLOW: "127.0.0.1" };
const service = useService(ALLOW);
const ask = ({ agent }, summary) => agent.call("feedback", { operation: "submit", category: "question", summary });
const questionsIn = ({ requests }) => requests.map(({ body }) => JSON.parse(body).data.summary.split(": ")[1]);
const listed = async ({ asAdmin }) => (await asAdmin("GET", "/api/v1/webhooks")).body.items;

/** Deleted after the test, so that no retry goes to a port that is no longer ours. */
async function addWebhook({ asAdmin }, url, more = {}) {
  const { status, body } = await asAdmin("POST", "/api/v1/webhooks", { url, ...more });
  expect(status).toBe(201);
  onTestFinished(() => Promise.allSettled([asAdmin("DELETE", `/api/v1/webhooks/${body.id}`)]));
  return { ...body, test: async () => (await asAdmin("POST", `/api/v1/webhooks/${body.id}/test`)).body };
}

describe("a webhook", () => {
  it("is told, with a signature and a link, when an agent needs a person", async () => {
    const project = await service.newProject();
    const other = await service.newProject();
    const chat = await receiver();
    await ask(project, "Before the webhook");
    const { secret } = await addWebhook(project, chat.url);
    await ask(other, "In another project");
    const { ids } = await readyPlan(project.agent, [ticket("a", { title: "Pay" })]);
    await project.agent.call("start_work_session", { ticketId: ids.a });
    await project.agent.call("action_work_session", { ticketId: ids.a, blockReason: "Which key?" });

    await eventually(() => listed(project)).toMatchObject([{ lastResult: { ok: true }, failures: 0 }]);
    const [{ body, headers }, ...more] = chat.requests;
    expect(new Webhook(secret).verify(body, headers)).toMatchObject({
      type: "attention.raised",
      timestamp: expect.stringMatching(/Z$/),
      data: {
        summary: "#1 Pay asks: Which key?",
        actor: "agents",
        url: `${service.url}/tickets/1?project=${project.id}`,
      },
    });
    expect(more).toEqual([]);
  });

  it("for a chat carries users' text that mentions nobody and makes no link", async () => {
    const project = await service.newProject();
    const chat = await receiver();
    await addWebhook(project, chat.url, { format: "slack" });
    await ask(project, "<!channel> @all ~town [a](b) <https://a.example|b>\n# www.a.example `");
    await eventually(() => chat.requests).toHaveLength(1);
    const [words, link] = JSON.parse(chat.requests[0].body).text.split("\n");
    expect(link).toBe(`<${service.url}/feedback?project=${project.id}|Open in Specyard>`);
    expect(words).not.toMatch(/[<>`]|[@~.]\w|\]\(|:\//);
    expect(words.replaceAll("\u200B", "")).toContain("Test: Feedback asks: &lt;!channel&gt; @all ~town [a](b)");
  });

  it("that fails is tried again, later each time, and keeps its order", async () => {
    const statuses = [500, 429];
    const flaky = await receiver((response) => response.writeHead(statuses.shift() ?? 204).end());
    const project = await service.newProject();
    await addWebhook(project, flaky.url);
    for (const question of ["1", "2", "3"]) await ask(project, question);
    await eventually(() => questionsIn(flaky)).toEqual(["1", "1", "1", "2", "3"]);
    const [first, second, third] = flaky.requests;
    expect([second.at - first.at > 990, third.at - second.at > 1990]).toEqual([true, true]);
    expect(new Set(flaky.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(3);
    expect([1, 2, 12, 13, 5000].map(pauseAfter)).toEqual([1, 2, 2048, 3600, 3600]);
  });

  it("that hangs or answers without end holds up no call and no other webhook", async () => {
    const hanging = await receiver(() => undefined);
    const endless = await receiver((response) => {
      const writing = setInterval(() => response.write("x".repeat(1000)), 5);
      response.on("close", () => clearInterval(writing));
    });
    const project = await service.newProject();
    for (const { url } of [hanging, endless]) await addWebhook(project, url);
    await ask(project, "1");
    await eventually(() => hanging.requests).toHaveLength(1);
    await ask(project, "2");
    await eventually(() => questionsIn(endless)).toEqual(["1", "2"]);
    expect((await listed(project))[0].lastResult).toBeUndefined();
    await eventually(() => listed(project)).toMatchObject([
      { lastResult: { ok: false, message: expect.stringContaining("did not answer within 10 s") } },
      { lastResult: { ok: true } },
    ]);
  });

  it("reaches no private address that the operator has not allowed, by number, by name or by redirect", async () => {
    const project = await service.newProject();
    const inside = await receiver();
    const byNumber = await project.asAdmin("POST", "/api/v1/webhooks", {
      url: inside.url.replace("127.0.0.1", "[::ffff:127.0.0.1]"),
    });
    expect(byNumber).toMatchObject({ status: 400, text: expect.stringContaining("SPECYARD_OUTBOUND_ALLOW") });
    const byName = await addWebhook(project, inside.url.replace("127.0.0.1", "localhost"));
    expect(await byName.test()).toMatchObject({ ok: false, message: expect.stringContaining("not a public address") });
    const redirecting = await receiver((response) => response.writeHead(307, { location: inside.url }).end());
    const redirected = await addWebhook(project, redirecting.url);
    expect(await redirected.test()).toMatchObject({ ok: false, message: expect.stringContaining("not followed") });
    expect(inside.requests).toEqual([]);
  });

  it("is an admin's, and shows its secret and its address in no list, event or export", async () => {
    const project = await service.newProject();
    const chat = await receiver();
    const { id, secret, test } = await addWebhook(project, `${chat.url}/hooks/private-path`);
    expect(await test()).toMatchObject({ ok: true });
    expect(new Webhook(secret).verify(chat.requests[0].body, chat.requests[0].headers).type).toBe("webhook.test");
    const texts = [];
    for (const path of ["webhooks", "events", "export"])
      texts.push((await project.asAdmin("GET", `/api/v1/${path}`)).text);
    expect(
      texts.filter((text) => !text.includes(id) || text.includes(secret) || text.includes("private-path")),
    ).toEqual([]);
    const { tokens } = (await service.http(OPERATOR_TOKEN, "POST", "/api/v1/restore", texts[2])).body;
    expect((await service.http(tokens.admin, "GET", "/api/v1/webhooks")).body.items).toEqual([]);
    expect((await service.http(project.tokens.write, "GET", "/api/v1/webhooks")).status).toBe(403);
    for (const wrong of [{ url: "ftp://127.0.0.1" }, { url: "chat" }, { url: chat.url, events: ["Attention"] }]) {
      expect((await project.asAdmin("POST", "/api/v1/webhooks", wrong)).status).toBe(400);
    }
  });
});

describe("delivery", () => {
  it("goes on after a server is killed in the middle of one", async () => {
    let answers = false;
    const chat = await receiver((response) => answers && response.end());
    const environment = { ...(await freshEnvironment()), ...ALLOW, LOG_LEVEL: "trace" };
    const killed = await spawnServer(environment);
    onTestFinished(() => killed.stop());
    const project = await newProject(killed.url);
    const { secret } = (await project.asAdmin("POST", "/api/v1/webhooks", { url: `${chat.url}/private-path` })).body;
    for (const question of ["1", "2"]) await ask(project, question);
    await eventually(() => chat.requests).toHaveLength(1);
    const { stdout, stderr } = await killed.stop();
    expect([secret, "private-path"].filter((text) => (stdout + stderr).includes(text))).toEqual([]);

    answers = true;
    const server = await startInProcess({ ...environment, LOG_LEVEL: "error" });
    onTestFinished(() => server.close());
    await eventually(() => questionsIn(chat)).toEqual(["1", "1", "2"]);
  });

  it.runIf(onPostgres())("from two replicas sends each event once, in order", async () => {
    const replica = await startInProcess(service.environment);
    onTestFinished(() => replica.close());
    const project = await service.newProject();
    const slow = await receiver((response) => setTimeout(() => response.end(), 60));
    await addWebhook(project, slow.url);
    const questions = Array.from({ length: 30 }, (_, n) => String(n));
    for (const summary of questions) {
      const url = summary % 2 ? replica.url : service.url;
      await http(url, project.tokens.write, "POST", "/api/v1/tools/feedback", {
        operation: "submit",
        category: "question",
        summary,
      });
    }
    await eventually(() => questionsIn(slow)).toEqual(questions);
  });
});
