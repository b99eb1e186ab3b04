// Each limit just under and just over, on a server whose heap is capped. The 10,000 tickets are in large-plans.
import { sql } from "drizzle-orm";
import { afterAll, beforeAll, expect, it } from "vitest";
import { newProject } from "./harness/client.js";
import { draftPlan, ticket } from "./harness/plans.js";
import { spawnServer } from "./harness/process.js";
import { useService } from "./harness/service.js";
import { freshEnvironment } from "./harness/storage.js";

const MIB = 1024 * 1024;
const inProcess = useService();
let server;
beforeAll(async () => {
  server = await spawnServer({ ...(await freshEnvironment()), NODE_OPTIONS: "--max-old-space-size=384" });
});
afterAll(() => server.stop());

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const codeOf = ({ body, error }) => (body?.error ?? error)?.code ?? "ok";

/** Tries `limit + 1` first, so that a refusal which left something behind would fail the second try. */
async function expectLimit(limit, attempt) {
  expect([codeOf(await attempt(limit + 1)), codeOf(await attempt(limit))]).toEqual(["limit_exceeded", "ok"]);
}

it("limits a title, other text and a list", async () => {
  const { agent } = await newProject(server.url);
  await expectLimit(500, (length) => agent.attempt("create_specification", { title: "t".repeat(length) }));
  await expectLimit(32_000, (length) =>
    agent.attempt("create_specification", { title: "t", description: "d".repeat(length) }),
  );
  await expectLimit(1000, (length) =>
    agent.attempt("create_specification", { title: "t", tags: times(length, String) }),
  );
});

it("indexes a ticket of the largest texts in the costliest script", async () => {
  const { agent } = await newProject(server.url);
  const chinese = (salt) => times(32_000, (n) => String.fromCodePoint(0x4e00 + ((n * n + salt * n) % 20_000))).join("");
  await draftPlan(agent, [
    ticket("a", { description: chinese(1), acceptanceCriteria: times(8, (n) => chinese(n + 2)) }),
  ]);
  expect((await agent.call("search", { query: chinese(1).slice(100, 104), fields: ["id"] })).total).toBe(1);
});

it("limits a call's body", async () => {
  const { asAdmin } = await newProject(server.url);
  await expectLimit(16 * MIB, (size) => asAdmin("POST", "/api/v1/tools/get", '{"type": "project"}'.padEnd(size)));
});

it("limits the items in a call's lists, and names the first faults of very many", async () => {
  const { agent } = await newProject(server.url);
  const { specificationId } = await draftPlan(agent, [ticket("a")]);
  const faulty = async (tickets) => {
    const steps = times(999, () => ({ title: [1], detail: [1] }));
    const epics = [{ title: "Many", tickets: times(tickets, () => ({ title: "T", steps })) }];
    return codeOf(
      await agent.attempt("action_planning_session", { specificationId, operation: { type: "import_plan", epics } }),
    );
  };
  expect([await faulty(100), await faulty(99)]).toEqual(["limit_exceeded", "invalid_arguments"]);
});

it("limits a document's size, nesting and alias expansion", async () => {
  const { asAdmin } = await newProject(server.url);
  const put = (content) => asAdmin("PUT", "/api/v1/workspace/files/a.yaml", content);
  await expectLimit(32 * MIB, (size) => put('{"type": "string"}'.padEnd(size)));
  await expectLimit(500, (depth) => put(`${'{"not":'.repeat(depth - 1)}{}${"}".repeat(depth - 1)}`));
  const aliases = (levels) =>
    ["a0: &a0 [x]", ...times(levels, (n) => `a${n + 1}: &a${n + 1} [${times(10, () => `*a${n}`)}]`)].join("\n");
  expect([codeOf(await put(aliases(12))), codeOf(await put(aliases(4)))]).toEqual(["limit_exceeded", "ok"]);
});

it("limits one import and a specification's dependencies", async () => {
  const { agent } = await newProject(server.url);
  const { specificationId } = await draftPlan(agent, [ticket("a")]);
  const operate = (operation) => agent.attempt("action_planning_session", { specificationId, operation });
  const epicOf = (count) => ({ title: "Many", tickets: times(count, (n) => ({ title: `T${n}` })) });
  await expectLimit(1000, (count) => operate({ type: "import_plan", epics: [epicOf(500), epicOf(count - 500)] }));
  const upstream = times(100, (n) => `#${n + 1}`);
  const depend = (dependencies) => operate({ type: "create_dependencies", dependencies });
  await depend(times(499, (n) => ({ ticketId: `#${n + 200}`, dependsOn: upstream })));
  await expectLimit(100, (count) => depend([{ ticketId: "#900", dependsOn: times(count, (n) => `#${n + 1}`) }]));
});

it("limits a workspace's files", async () => {
  const { asAdmin } = await newProject(server.url);
  const upload = (folder, count) =>
    asAdmin("POST", "/api/v1/workspace/revisions", {
      files: times(count, (n) => ({ path: `${folder}/${n}.json`, content: "{}" })),
    });
  expect(codeOf(await upload("a", 10_001))).toBe("limit_exceeded");
  await upload("a", 9990);
  await expectLimit(10, (count) => upload("b", count));
});

it("limits a workspace's bytes with its history, until an admin prunes", async () => {
  const { id, asAdmin, admin } = await inProcess.newProject();
  const put = (size) => asAdmin("PUT", "/api/v1/workspace/files/a.json", "{}".padEnd(size));
  await put(2);
  // Stands for 2 GiB of uploads.
  await inProcess.database.write(id, ({ db }) =>
    db.execute(sql`update contents set size = ${2048 * MIB - 100}`).execute(),
  );
  await expectLimit(100, put);
  await admin.call("workspace", { operation: "prune", keep: 1 });
  expect(codeOf(await put(101))).toBe("ok");
});
