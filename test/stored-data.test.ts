// What each release stored and exported, as `npm run fixtures` saved it, must open in this one.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { connect, http } from "./harness/client.js";
import { draftPlan, EVIDENCE, ticket } from "./harness/plans.js";
import { ROOT } from "./harness/process.js";
import { query } from "./harness/query.js";
import { readEverything } from "./harness/read-everything.js";
import { startInProcess } from "./harness/service.js";
import { freshEnvironment, OPERATOR_TOKEN } from "./harness/storage.js";

const FOLDER = `${ROOT}test/fixtures`;
const releases = readdirSync(FOLDER).flatMap((name) => /^sample-(.+)\.sql$/.exec(name)?.[1] ?? []);
const fixture = (release, ending) => readFileSync(`${FOLDER}/sample-${release}.${ending}`, "utf8");

/** Puts the dump in place of today's schema. The tenant role is the cluster's, and stays. */
async function loadDump({ DATABASE_URL, SPECYARD_DATA_DIR }, dump) {
  const script = `drop schema public, drizzle cascade; create schema public; ${dump}`;
  if (DATABASE_URL) return query(DATABASE_URL, script);
  const embedded = await PGlite.create(join(SPECYARD_DATA_DIR, "database"));
  await embedded.exec(script).finally(() => embedded.close());
}

describe.each(releases)("the data of release %s", (release) => {
  let server;
  const tokens = { dump: "sample-write", export: undefined };
  beforeAll(async () => {
    const environment = await freshEnvironment();
    await loadDump(environment, fixture(release, "sql"));
    server = await startInProcess(environment);
    const { body } = await http(server.url, OPERATOR_TOKEN, "POST", "/api/v1/restore", fixture(release, "ndjson"));
    if (body.error) throw new Error(body.error.message);
    tokens.export = body.tokens.write;
  });
  afterAll(() => server?.close());

  it("reads the same from the migrated dump as from the restored export", async () => {
    expect(await readEverything(server.url, tokens.export)).toEqual(await readEverything(server.url, tokens.dump));
  });

  it.each(["dump", "export"])("is all there in the %s, and can be worked on", async (source) => {
    const agent = await connect(server.url, tokens[source]);
    const all = async (type) => (await agent.call("list", { type, limit: 200 })).items;
    // Later releases add an inbox to the first one's sample.
    const inbox = (await all("specifications")).find(({ kind }) => kind === "inbox");
    const inInbox = (await all("tickets")).filter(({ specificationId }) => specificationId === inbox?.id);
    const added = new Set([inbox, ...inInbox].map((each) => each?.id));
    const ofFirst = (items) => items.filter(({ id, ticketId }) => !added.has(ticketId ?? id ?? "none"));
    const list = async (type) => ofFirst(await all(type));
    expect(await agent.call("get", { type: "project" })).toMatchObject({
      name: "Sample",
      settings: { leaseSeconds: 1 },
    });
    expect((await list("specifications")).map(({ status }) => status)).toEqual([
      "planning",
      "in_progress",
      "in_progress",
    ]);
    expect(await list("tickets")).toMatchObject([
      {
        status: "done",
        priority: "critical",
        acceptanceCriteria: [{ validated: true, evidence: "Saw it" }],
        pullRequests: [{ number: 7 }],
        contractReports: [{ landedIn: 5, approval: { reason: "No client reads it" } }],
      },
      { status: "ready", discoveries: [{ operations: ["GET /pets"] }] },
      { status: "ready", complexity: "large" },
      { status: "pending", title: expect.stringContaining("宠物"), blockReason: "Waiting for a translator" },
      { status: "pending", dependsOn: [expect.any(String), expect.any(String)] },
      { status: "ready", reviewNotes: ["Tidier"] },
    ]);
    expect(await list("blueprints")).toMatchObject([{ content: "# Flow" }]);
    expect((await list("work_sessions")).map(({ status }) => status)).toEqual([
      "expired",
      "completed",
      "blocked",
      "completed",
    ]);
    expect(await agent.call("feedback", { operation: "list", status: "open" })).toMatchObject([
      { summary: "Too slow" },
    ]);
    expect((await agent.call("search", { query: "PetService" })).items).toMatchObject([{ ticketNumber: 2 }]);
    expect((await agent.call("search", { files: ["src/recorded.ts"] })).items).toMatchObject([{ ticketNumber: 1 }]);
    const deleted = await agent.call("workspace", { operation: "get", path: "old.yaml", revision: 3 });
    expect(deleted.content).toBe("\uFEFFtype: string\r\n");

    const threadOf = async (ticketId) => (await agent.call("list", { type: "comments", ticketId })).items;
    const [question] = await threadOf("#4");
    expect([question, ...(await threadOf("#2")), ...(await threadOf("#6"))]).toMatchObject([
      { kind: "question", author: "agent-1", text: "Waiting for a translator" },
      { kind: "notice", text: expect.stringMatching(/breaking change to GET \/pets/) },
      { kind: "comment", author: "agents", text: "Tidier" },
    ]);
    const { items: needs } = await agent.call("get_report", { type: "attention" });
    expect(ofFirst(needs).filter(({ ticketId }) => ticketId)).toMatchObject([
      { kind: "question", questionId: question.id },
      { kind: "abandoned", ticketNumber: 3 },
    ]);
    expect((await agent.call("search", { query: "#6" })).items).toMatchObject([{ title: "Tidy up" }]);
    const { items: history } = await agent.call("workspace", { operation: "history", path: "old.yaml" });
    expect(history.map(({ deleted }) => deleted)).toEqual([["old.yaml"], []]);

    // The approval still holds for the same break in files that its admin never saw.
    const proposed = await agent.call("workspace", { operation: "get", path: "api/pet.json", ticketId: "#3" });
    const content = JSON.stringify({ ...JSON.parse(proposed.content), title: "Pet" });
    await agent.call("workspace", { operation: "put", path: "api/pet.json", content, ticketId: "#3" });
    const removal = await agent.refusal("workspace", { operation: "delete", path: "api/pet.json" });
    expect(removal.code).toBe("breaking_change");
    const { revision } = await agent.call("workspace", { operation: "list" });
    const { contracts } = await agent.call("complete_work_session", { ticketId: "#3", ...EVIDENCE });
    expect(contracts).toMatchObject([{ landedIn: revision + 1, approval: { reason: "Agreed" } }]);
    const { ids } = await draftPlan(agent, [ticket("new")]);
    expect((await agent.call("get", { type: "ticket", id: ids.new })).ticketNumber).toBe(8 + inInbox.length);
  });

  if (release === "1.0.0") return;
  it.each(["dump", "export"])("has its inbox and merges in the %s", async (source) => {
    const agent = await connect(server.url, tokens[source]);
    const get = (id) => agent.call("get", { type: "ticket", id });
    expect(await Promise.all(["#8", "#9", "#10", "#13", "#15"].map(get))).toMatchObject([
      { status: "cancelled", failures: 1 },
      { status: "ready", splitFrom: expect.any(String), discoveries: expect.arrayContaining([expect.anything()]) },
      { status: "pending", assignee: "agents", repository: "acme/web" },
      { status: "merging", mergedCommits: ["2222222"], reviewNotes: ["Half of it"], testResults: [{ verified: true }] },
      { status: "done", source: { format: "github", id: "3" } },
    ]);
    const { items } = await agent.call("get_report", { type: "attention" });
    expect(items.filter(({ kind }) => kind === "contract_broken")).toHaveLength(2);
  });
});
